// Gathers the grammar's kinds under their names.

import { access } from "../families/access.js";
import { asynchronous } from "../families/async.js";
import { collectionBuiltins } from "../families/builtins-collections.js";
import { objectBuiltins } from "../families/builtins-objects.js";
import { valueBuiltins } from "../families/builtins-values.js";
import { builtins } from "../families/builtins.js";
import { lifetimes } from "../families/lifetimes.js";
import { sparse } from "../families/sparse.js";
import { traces } from "../families/traces.js";
import { control } from "./control.js";
import { expressions } from "./expressions.js";
import { functions } from "./functions.js";
import { numbers } from "./numbers.js";
import { objects } from "./objects.js";
import { state } from "./state.js";
import { statements } from "./statements.js";
import { values } from "./values.js";

const PARTS = [
  ...[control, expressions, functions, numbers, objects, state, statements, values],
  ...[access, asynchronous, lifetimes, sparse, traces],
  ...[builtins, collectionBuiltins, objectBuiltins, valueBuiltins],
];

/** @type {Map<string, import("./rule.js").Kind>} */
export const grammar = new Map();
for (const [name, kind] of PARTS.flatMap((part) => Object.entries(part))) {
  if (grammar.has(name)) {
    throw new Error(`the grammar has two kinds named "${name}"`);
  }
  grammar.set(name, kind);
}
