// Gathers the grammar's kinds under their names.

import { control } from "./control.js";
import { expressions } from "./expressions.js";
import { functions } from "./functions.js";
import { numbers } from "./numbers.js";
import { objects } from "./objects.js";
import { state } from "./state.js";
import { statements } from "./statements.js";
import { values } from "./values.js";

const PARTS = [control, expressions, functions, numbers, objects, state, statements, values];

export const grammar = new Map(PARTS.flatMap((part) => Object.entries(part)));
