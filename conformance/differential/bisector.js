// Finds the tier, compilation, functions and passes that a failure depends on.

import { overrideFlags } from "./configuration.js";
import { findDifference } from "./engines.js";
import { confirmFailure } from "./reducer.js";
import { minimizeList } from "./shrink.js";

/** @typedef {{ tier: string, number: number, name: string, place: string }} Compilation */

/**
 * @typedef {object} Blame
 * @property {"optimizing" | "baseline" | "host"} part "host" if it fails with nothing compiled
 * @property {number} [limit] the lowest compile limit of that tier under which it fails
 * @property {Compilation} [compilation] the one that this limit lets in, unless it died untraced
 * @property {string[]} functions a minimal set to compile; empty if no filter keeps the failure
 * @property {string[]} passes turning off any one of these cures it
 * @property {string[]} flags the narrowest ones that fail
 */

/** More compilations than any run makes; it bounds the search if a failure comes and goes. */
const HIGHEST_LIMIT = 2 ** 20;

/** @param {string[]} settings */
function jitFlags(...settings) {
  return settings.flatMap((setting) => ["--jit", setting]);
}

/**
 * @param {string} trace what `--jit trace=tiering` printed
 * @returns {Compilation[]}
 */
export function parseCompilations(trace) {
  const lines = trace.matchAll(/^\[reheat\] compile (\S+) #(\d+) (.*?) ?(\S+:\d+)(?: |$)/gm);
  return [...lines].map(([, tier, number, name, place]) => ({
    tier,
    number: Number(number),
    name,
    place,
  }));
}

/**
 * @param {import("./engines.js").Engines} engines
 * @param {string} source
 * @param {readonly string[]} originalFlags
 * @returns {Promise<Blame>}
 */
export async function bisect(engines, source, originalFlags) {
  const { reference, reheat } = await confirmFailure(engines, source, originalFlags);
  let flags = [...originalFlags];
  /** @param {string[]} settings */
  const withSettings = (...settings) => overrideFlags(flags, jitFlags(...settings));
  /** @param {string[]} settings */
  const run = (...settings) => engines.runReheat(withSettings(...settings));
  /** @param {string[]} settings */
  const fails = async (...settings) =>
    findDifference(reference, await run(...settings)) !== undefined;

  /** @type {Blame["part"]} */
  let part = "host";
  for (const tier of /** @type {const} */ (["optimizing", "baseline"])) {
    if (!usesTier(flags, tier)) {
      continue;
    }
    if (!(await fails(`${tier}.compile-limit=0`))) {
      part = tier;
      break;
    }
    flags = withSettings(`${tier}.compile-limit=0`);
  }
  if (part === "host") {
    return { part, functions: [], passes: [], flags };
  }

  const limit = await lowestFailingLimit((tried) => fails(`${part}.compile-limit=${tried}`));
  const traced = await run(`${part}.compile-limit=${limit}`, "trace=tiering");
  const compilations = parseCompilations(traced.stderr);
  const compilation = compilations.find(({ tier, number }) => tier === part && number === limit);
  // A run that crashes writes no statistics, so the passes are read from one that just works.
  const healthy = await run(`${part}.compile-limit=${limit - 1}`);
  const passStates = [reheat, healthy].flatMap(({ statistics }) =>
    Object.entries(statistics?.tiers?.[part]?.passes ?? {}),
  );

  const functions = await minimalFilter(compilations, compilation, (names) =>
    fails(`filter=${names.join(",")}`),
  );
  // A filter renumbers the compilations, so it takes the place of the limit.
  flags = withSettings(
    functions.length > 0 ? `filter=${functions.join(",")}` : `${part}.compile-limit=${limit}`,
  );

  const passes = [];
  for (const [pass, enabled] of new Map(passStates)) {
    if (enabled && !(await fails(`${part}.${pass}=off`))) {
      passes.push(pass);
    }
  }
  return { part, limit, compilation, functions, passes, flags };
}

/**
 * @param {readonly string[]} flags
 * @param {string} tier
 */
function usesTier(flags, tier) {
  return flags.every((flag) => !flag.startsWith("--tiers=") || flag.includes(tier));
}

/** @param {(limit: number) => Promise<boolean>} failsAt false at 0 */
async function lowestFailingLimit(failsAt) {
  let passing = 0;
  let failing = 1;
  while (!(await failsAt(failing))) {
    if (failing >= HIGHEST_LIMIT) {
      throw new Error("the failure does not repeat");
    }
    passing = failing;
    failing *= 2;
  }
  while (failing - passing > 1) {
    const middle = (passing + failing) >> 1;
    if (await failsAt(middle)) {
      failing = middle;
    } else {
      passing = middle;
    }
  }
  return failing;
}

/**
 * @param {Compilation[]} compilations
 * @param {Compilation | undefined} suspect
 * @param {(names: string[]) => Promise<boolean>} failsWith
 */
async function minimalFilter(compilations, suspect, failsWith) {
  /** @param {string[]} names */
  const holds = async (names) => names.length > 0 && failsWith(names);
  if (suspect && suspect.name !== "" && (await holds([suspect.name]))) {
    return [suspect.name];
  }
  const names = [...new Set(compilations.map(({ name }) => name))].filter((name) => name !== "");
  return (await holds(names)) ? minimizeList(names, holds) : [];
}

/**
 * @param {Blame} blame
 * @returns {string[]}
 */
export function describeBlame({ part, limit, compilation, functions, passes }) {
  if (part === "host") {
    return ["at fault: the host; the engines differ with nothing compiled"];
  }
  const compiled = compilation
    ? `${compilation.name} at ${compilation.place}`
    : "which ended the run before it was traced";
  return [
    `at fault: the ${part} tier`,
    `first bad compilation: #${limit}, ${compiled}`,
    `functions that must be compiled: ${functions.join(", ") || "no filter keeps the failure"}`,
    `cured by turning off: ${passes.join(" or ") || "no single pass"}`,
  ];
}
