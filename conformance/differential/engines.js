// Runs a program on the reference engine and on reheat, and says how the two runs differ.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ALIVE_PREFIX } from "./families/lifetimes.js";
import { Launcher } from "./launcher.js";

/** @typedef {import("./launcher.js").Outcome} Outcome */

/**
 * The parts of `--stats-json` that are read here.
 * @typedef {object} Statistics
 * @property {Record<string, TierStatistics | undefined>} [tiers]
 * @property {{ exits?: number, materialized?: Record<string, number> }} [deopt]
 * @property {Record<string, number>} [decline_reasons]
 */
/**
 * @typedef {object} TierStatistics
 * @property {number} [compiled]
 * @property {number} [declined]
 * @property {number} [osr_entries]
 * @property {object} [passes]
 * @property {Record<string, number>} [counters]
 */
/** @typedef {Outcome & { statistics?: Statistics }} ReheatOutcome */
/**
 * @typedef {object} Difference
 * @property {"time-out" | "crash" | "status" | "output" | "early release" | "verifier"} kind
 * @property {string} detail
 */
/** @typedef {{ reference: string, reheat: string, timeoutMs: number }} EngineSettings */

/** Both engines and a scratch folder that holds one program at a time. */
export class Engines {
  /** Stack traces show the name, so it is the same in every folder. */
  static PROGRAM = "program.js";
  #folder = mkdtempSync(join(tmpdir(), "reheat-differential-"));
  #launcher = new Launcher(this.#folder);
  #settings;

  /** @param {EngineSettings} settings with absolute paths */
  constructor(settings) {
    this.#settings = settings;
  }

  /** @param {string} source */
  load(source) {
    writeFileSync(join(this.#folder, Engines.PROGRAM), source);
  }

  runReference(timeoutMs = this.#settings.timeoutMs) {
    return this.#launcher.run([this.#settings.reference, "-C", Engines.PROGRAM], timeoutMs);
  }

  /**
   * @param {readonly string[]} flags
   * @returns {Promise<ReheatOutcome>}
   */
  async runReheat(flags) {
    const { reheat, timeoutMs } = this.#settings;
    const statisticsPath = join(this.#folder, "statistics.json");
    rmSync(statisticsPath, { force: true });
    const args = [...flags, `--stats-json=${statisticsPath}`, "-C", Engines.PROGRAM];
    const outcome = await this.#launcher.run([reheat, ...args], timeoutMs);
    return { ...outcome, statistics: readStatistics(statisticsPath) };
  }

  close() {
    this.#launcher.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

/**
 * @template T
 * @param {EngineSettings} settings
 * @param {(engines: Engines) => Promise<T>} work
 */
export async function withEngines(settings, work) {
  const engines = new Engines(settings);
  try {
    return await work(engines);
  } finally {
    engines.close();
  }
}

/**
 * @param {string} path
 * @returns {Statistics | undefined}
 */
function readStatistics(path) {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    // A run that crashed wrote none, or only part.
    return undefined;
  }
}

/**
 * Why the reference engine's run cannot serve as the oracle, if it cannot.
 * @param {Outcome} reference
 */
export function oracleProblem(reference) {
  if (reference.timedOut) {
    return "the reference engine timed out";
  }
  if (reference.signal !== null) {
    return `the reference engine crashed with ${reference.signal}`;
  }
  // The tiers may reach these limits at other moments.
  const limit = /Maximum call stack size exceeded|out of memory/.exec(
    reference.stdout + reference.stderr,
  );
  return limit ? `the reference engine hit a limit: ${limit[0]}` : undefined;
}

/**
 * @param {Outcome} expected
 * @param {ReheatOutcome} actual
 * @returns {Difference | undefined}
 */
export function findDifference(expected, actual) {
  if (actual.timedOut) {
    return { kind: "time-out", detail: "did not finish" };
  }
  const complaint = actual.stderr.trim().split("\n", 1)[0];
  if (actual.signal !== null) {
    return { kind: "crash", detail: `${actual.signal} ${complaint}`.trim() };
  }
  if (actual.status !== expected.status) {
    const detail = `exit status ${actual.status}, not ${expected.status} ${complaint}`;
    return { kind: "status", detail: detail.trim() };
  }
  const [expectedText, expectedLives] = separateLives(expected.stdout);
  const [actualText, actualLives] = separateLives(actual.stdout);
  if (actualText !== expectedText) {
    return { kind: "output", detail: describeMismatch(expectedText, actualText) };
  }
  return findEarlyRelease(expectedLives, actualLives) ?? findVerifierFault(actual.statistics);
}

const ALIVE_LINE = new RegExp(`^${ALIVE_PREFIX}([01]*)$`, "gm");

/**
 * Takes the answers of weak references out of the output, leaving their number.
 * @param {string} output
 * @returns {[string, string[]]}
 */
function separateLives(output) {
  /** @type {string[]} */
  const lives = [];
  const text = output.replace(ALIVE_LINE, (_, answers) => {
    lives.push(answers);
    return `${ALIVE_PREFIX}${answers.length} objects`;
  });
  return [text, lives];
}

/**
 * An object may be released later than in the reference, but never earlier.
 * @param {string[]} expected for each look, a 1 for each object that is alive
 * @param {string[]} actual
 * @returns {Difference | undefined}
 */
function findEarlyRelease(expected, actual) {
  for (const [look, answers] of expected.entries()) {
    const object = [...answers].findIndex((alive, at) => alive > actual[look][at]);
    if (object >= 0) {
      return { kind: "early release", detail: `object ${object + 1} is dead at look ${look + 1}` };
    }
  }
  return undefined;
}

/**
 * A tier that finds a fault in its own work declines the function, so the output does not show it.
 * @param {Statistics | undefined} statistics
 * @returns {Difference | undefined}
 */
function findVerifierFault(statistics) {
  const reasons = Object.keys(statistics?.decline_reasons ?? {});
  const detail = reasons.find((reason) => reason.startsWith("verifier:"));
  return detail === undefined ? undefined : { kind: "verifier", detail };
}

/**
 * @param {string} expected
 * @param {string} actual a different text
 */
function describeMismatch(expected, actual) {
  let at = 0;
  while (expected[at] === actual[at]) {
    at++;
  }
  const linesBefore = expected.slice(0, at).split("\n");
  const start = at - Math.min(20, linesBefore[linesBefore.length - 1].length);
  /** @param {string} text */
  const excerpt = (text) => text.slice(start, at + 30).split("\n", 1)[0];
  const line = linesBefore.length;
  return `line ${line}: expected \`${excerpt(expected)}\`, got \`${excerpt(actual)}\``;
}
