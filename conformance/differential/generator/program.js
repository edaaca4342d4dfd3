// Turns a seed into a whole program: the prelude, and one scenario of one family.

import { ACCESS } from "../families/access.js";
import { ASYNC } from "../families/async.js";
import { BUILTINS } from "../families/builtins.js";
import { LIFETIMES } from "../families/lifetimes.js";
import { SPARSE } from "../families/sparse.js";
import { TRACES } from "../families/traces.js";
import { joinLines, splitLines } from "../layout.js";
import { Random } from "../random.js";
import { PRELUDE } from "./prelude.js";
import { writeProbes } from "./probes.js";
import { writeScenario } from "./scenario.js";
import { writeTemporaries } from "./temporaries.js";

/** @typedef {import("./expander.js").ProgramState} ProgramState */

/** @type {Record<string, { weight: number, write: (program: ProgramState) => string }>} */
const FAMILIES = {
  kernels: { weight: 6, write: writeScenario },
  temporaries: { weight: 2, write: ({ random }) => writeTemporaries(random) },
  access: { weight: 2, write: (program) => writeProbes(program, ACCESS) },
  sparse: { weight: 1, write: (program) => writeProbes(program, SPARSE) },
  lifetimes: { weight: 1, write: (program) => writeProbes(program, LIFETIMES) },
  traces: { weight: 1, write: (program) => writeProbes(program, TRACES) },
  async: { weight: 3, write: (program) => writeProbes(program, ASYNC) },
  builtins: { weight: 4, write: (program) => writeProbes(program, BUILTINS) },
};

export const FAMILY_NAMES = Object.keys(FAMILIES);

/**
 * @param {number} seed
 * @param {readonly string[]} [families] those that the seed may choose from
 * @param {ProgramState["rulesUsed"]} [rulesUsed] receives the rules it was made of
 */
export function generateProgram(seed, families = FAMILY_NAMES, rulesUsed = new Set()) {
  const program = { random: new Random(seed), nameCount: 0, rulesUsed };
  const family = program.random.pickWeighted(families, (name) => FAMILIES[name].weight);
  const scenario = FAMILIES[family].write(program);
  return joinLines(splitLines([`// family: ${family}`, PRELUDE, scenario].join("\n")));
}
