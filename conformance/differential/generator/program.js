// Turns a seed into a whole program.

import { joinLines, splitLines } from "../layout.js";
import { Random } from "../random.js";
import { PRELUDE } from "./prelude.js";
import { writeScenario } from "./scenario.js";
import { writeTemporaries } from "./temporaries.js";

const SCENARIOS = 3;

/**
 * @param {number} seed
 * @param {Set<import("../grammar/rule.js").Rule>} [rulesUsed] receives the rules it was made of
 */
export function generateProgram(seed, rulesUsed = new Set()) {
  const program = { random: new Random(seed), nameCount: 0, rulesUsed };
  const scenarios = Array.from({ length: SCENARIOS }, () => writeScenario(program));
  return joinLines(splitLines([PRELUDE, writeTemporaries(program.random), ...scenarios].join("\n")));
}
