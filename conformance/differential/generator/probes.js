// Writes a scenario of probes: small functions that get hot, and then run a few more times after
// each of several disturbances. All that they return is dumped in full.

import { Expander } from "./expander.js";
import { OBSERVERS } from "./observers.js";
import { outermostScope } from "./scope.js";

/**
 * @typedef {object} ProbeFamily
 * @property {string} kind expands to the body of a probe, which can see `round` and `step`
 * @property {number} probes how many a scenario has
 * @property {string} [support] the functions that the family's rules call
 * @property {string} [player] a replacement for PLAYER
 * @property {(code: string, random: Random) => string} [disturbanceFor] fits one to the code
 */
/** @typedef {import("../random.js").Random} Random */

/** Above the highest threshold that a configuration sets, so that every probe gets hot. */
const WARM_ROUNDS = 48;
const LATER_PHASES = 5;

/**
 * A dump costs more than a probe, so the warm-up dumps only one round in sixteen. `phase` is seen to
 * change from the start, or its first change would discard the code that is about to be tested.
 */
const PLAYER = `
var playRound = opaque(function playRound(probe, round) {
  try {
    var result = probe(round);
    if (phase > 0 || round % 16 === 13) result = dump(result, 4), (seen += result + " ");
  } catch (error) {
    note(error);
  }
});
function play(number, rounds, change) {
  phase = number;
  change();
  for (var round = 0; round < rounds; round++) {
    phase = -1;
    phase = number;
    for (var at = 0; at < probes.length; at++) playRound(probes[at], round);
  }
  flush("phase " + phase);
}`;

/**
 * @param {import("./expander.js").ProgramState} program
 * @param {ProbeFamily} family
 */
export function writeProbes(program, family) {
  const { random } = program;
  const expander = new Expander(program);
  const names = Array.from({ length: family.probes }, () => expander.freshName("probe"));
  const probes = names.map((name) =>
    expander.expand(
      `function ${name}(round) {\n#{directive}\nlet step = 0;\n#{${family.kind}}\n}`,
      outermostScope(random.chance(0.6) ? ["sloppy"] : []),
    ),
  );
  const code = [...expander.declarations, ...probes].join("\n");
  const phases = [`play(0, ${WARM_ROUNDS}, () => {});`];
  while (phases.length <= LATER_PHASES) {
    const fitted = random.chance(0.3) ? family.disturbanceFor?.(code, random) : undefined;
    const change = `function change() {\n${fitted ?? expander.disturbance()}\n}`;
    phases.push(`play(${phases.length}, ${random.pick([2, 2, 4, 8])}, () => {
      ${random.chance(0.4) ? "restore();" : ""}
      ${random.chance(0.25) ? `arm(${random.between(1, 12)}, ${change});` : `disturb(${change});`}
    });`);
  }
  const list = `probes = [${names.join(", ")}]${random.chance(0.8) ? ".map(opaque)" : ""};`;
  const scenario = [...expander.declarations, ...probes, list];
  return [
    OBSERVERS,
    family.support ?? "",
    family.player ?? PLAYER,
    "var probes;",
    // At the top level the state is global; in a function it lives in closure cells.
    ...(random.chance(0.4)
      ? ["(function scenario() {", ...scenario, ...phases, "})();"]
      : [...scenario, ...phases]),
  ].join("\n");
}
