// Chooses the flags that reheat runs a seed's program with, and keeps them in its first line.

import { Random } from "./random.js";

const TIER_LISTS = [
  { tiers: "baseline,optimizing", weight: 13 },
  { tiers: "optimizing", weight: 5 },
  { tiers: "baseline", weight: 2 },
];

// Stress makes code leave the optimizer early or enter it blind, so half of all runs have none.
const STRESS_MODES = [
  { stress: "", weight: 10 },
  { stress: "eager", weight: 2 },
  { stress: "deopt", weight: 3 },
  { stress: "osr", weight: 2 },
  { stress: "deopt,osr", weight: 2 },
  { stress: "eager,deopt,osr", weight: 1 },
  { stress: "swap", weight: 1 },
];

const PASSES = [
  "osr",
  "inlining",
  "builtins",
  "context-specialization",
  "context-relaxation",
  "escape-analysis",
  "create-lowering",
  "value-numbering",
  "loop-peeling",
  "switch-tables",
  "truncation",
  "borrowing",
  "ranges",
  "narrowing",
  "cold-blocks",
  "coalescing",
  "register-planning",
  "load-folding",
  "threading",
];

const HEADER = "// reheat flags:";

/**
 * @param {number} seed
 * @returns {string[]}
 */
export function chooseFlags(seed) {
  // The complement keeps these choices independent of the program's.
  const random = new Random(~seed);
  const { tiers } = random.pickWeighted(TIER_LISTS, ({ weight }) => weight);
  const { stress } = random.pickWeighted(STRESS_MODES, ({ weight }) => weight);
  const flags = [`--tiers=${tiers}`, "--expose-jit"];
  if (tiers.includes("baseline")) {
    flags.push("--jit", "baseline.threshold=2");
  }
  if (tiers.includes("optimizing")) {
    flags.push("--jit", `optimizing.threshold=${random.between(5, 40)}`);
  }
  if (stress !== "") {
    flags.push(`--stress=${stress}`, "--jit", `seed=${seed}`);
  }
  if (tiers.includes("optimizing") && random.chance(0.25)) {
    flags.push("--jit", `optimizing.${random.pick(PASSES)}=off`);
  }
  // A compilation in the background may not end before the program does.
  flags.push("--jit", "verify=on", "--jit", `background=${random.chance(0.1) ? "on" : "off"}`);
  return flags;
}

/** Settings that the first release refuses. A campaign leaves them out, so that it can test that. */
export const NEWER_SETTINGS = [
  "verify=on",
  "background=off",
  ...PASSES.slice(PASSES.indexOf("ranges")).map((pass) => `optimizing.${pass}=off`),
];

/**
 * @param {readonly string[]} flags
 * @param {readonly string[]} unwanted settings of `--jit`, whose values do not matter
 */
export function withoutSettings(flags, unwanted) {
  const names = unwanted.map((setting) => `--jit ${setting.split("=")[0]}`);
  return settingsOf(flags).flatMap(({ name, words }) => (names.includes(name) ? [] : words));
}

/**
 * Splits flags into settings, each with the name of what it sets.
 * @param {readonly string[]} flags
 */
function settingsOf(flags) {
  const settings = [];
  for (let at = 0; at < flags.length;) {
    const words = flags.slice(at, at + (flags[at] === "--jit" ? 2 : 1));
    settings.push({ name: words.join(" ").split("=")[0], words });
    at += words.length;
  }
  return settings;
}

/**
 * Adds flags, dropping the earlier ones that set the same thing.
 * @param {readonly string[]} flags
 * @param {readonly string[]} overrides
 */
export function overrideFlags(flags, overrides) {
  const overridden = new Set(settingsOf(overrides).map(({ name }) => name));
  const kept = settingsOf(flags).filter(({ name }) => !overridden.has(name));
  return [...kept.flatMap(({ words }) => words), ...overrides];
}

/**
 * @param {string} source
 * @param {readonly string[]} flags
 */
export function addFlagsHeader(source, flags) {
  return `${HEADER} ${JSON.stringify(flags)}\n${source}`;
}

/**
 * The flags that a saved program names, or none.
 * @param {string} source
 * @returns {string[]}
 */
export function readFlagsHeader(source) {
  const [firstLine] = source.split("\n", 1);
  return firstLine.startsWith(HEADER) ? JSON.parse(firstLine.slice(HEADER.length)) : [];
}

/**
 * A line for a POSIX shell.
 * @param {readonly string[]} words
 */
export function shellCommand(words) {
  return words
    .map((word) => (/^[\w./=,:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}
