// Shrinks a failing program while reheat still differs from the reference engine in the same way.

import { Script } from "node:vm";
import { addFlagsHeader } from "./configuration.js";
import { findDifference, oracleProblem } from "./engines.js";
import { shrink } from "./shrink.js";

/**
 * Loads a program and checks that it does fail.
 * @param {import("./engines.js").Engines} engines
 * @param {string} source
 * @param {readonly string[]} flags
 */
export async function confirmFailure(engines, source, flags) {
  engines.load(source);
  const reference = await engines.runReference();
  const problem = oracleProblem(reference);
  if (problem !== undefined) {
    throw new Error(`there is nothing to compare with: ${problem}`);
  }
  const reheat = await engines.runReheat(flags);
  const difference = findDifference(reference, reheat);
  if (!difference) {
    throw new Error("the engines agree on this program");
  }
  return { reference, reheat, difference };
}

/**
 * @param {import("./engines.js").Engines} engines
 * @param {string} source
 * @param {readonly string[]} flags
 * @returns {Promise<string>} the smaller program, with its flags in the first line
 */
export async function reduce(engines, source, flags) {
  const original = await confirmFailure(engines, source, flags);
  // Dropping a line can make a loop endless, and waiting out the full time-out would be slow.
  const referenceTimeoutMs = 250 + 10 * original.reference.milliseconds;
  const body = source.replace(/^\/\/.*\n/, "");
  const reduced = await shrink(body, async (candidate) => {
    if (!parses(candidate)) {
      return false;
    }
    engines.load(addFlagsHeader(candidate, flags));
    const reference = await engines.runReference(referenceTimeoutMs);
    if (oracleProblem(reference) !== undefined || reference.status !== original.reference.status) {
      return false;
    }
    const difference = findDifference(reference, await engines.runReheat(flags));
    return difference?.kind === original.difference.kind;
  });
  return addFlagsHeader(reduced, flags);
}

/**
 * Much cheaper than starting an engine to find out. The source is compiled, never run.
 * @param {string} source
 */
function parses(source) {
  try {
    new Script(source);
    return true;
  } catch {
    return false;
  }
}
