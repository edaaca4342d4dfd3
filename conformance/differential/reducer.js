// Shrinks a failing program while reheat still differs from the stock engine in the same way.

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
  const stock = await engines.runStock();
  const problem = oracleProblem(stock);
  if (problem !== undefined) {
    throw new Error(`there is nothing to compare with: ${problem}`);
  }
  const reheat = await engines.runReheat(flags);
  const difference = findDifference(stock, reheat);
  if (!difference) {
    throw new Error("the engines agree on this program");
  }
  return { stock, reheat, difference };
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
  const stockTimeoutMs = 250 + 10 * original.stock.milliseconds;
  const body = source.replace(/^\/\/.*\n/, "");
  const reduced = await shrink(body, async (candidate) => {
    if (!parses(candidate)) {
      return false;
    }
    engines.load(addFlagsHeader(candidate, flags));
    const stock = await engines.runStock(stockTimeoutMs);
    if (oracleProblem(stock) !== undefined || stock.status !== original.stock.status) {
      return false;
    }
    const difference = findDifference(stock, await engines.runReheat(flags));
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
