// Runs a program on the stock engine and on reheat, and says how the two runs differ.

import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * @typedef {object} Outcome
 * @property {string} stdout
 * @property {string} stderr
 * @property {number | null} status
 * @property {string | null} signal
 * @property {boolean} timedOut it was stopped for running or printing without end
 * @property {number} milliseconds
 */

/**
 * The parts of `--stats-json` that are read here.
 * @typedef {object} Statistics
 * @property {Record<string, TierStatistics | undefined>} [tiers]
 * @property {{ exits?: number, materialized?: Record<string, number> }} [deopt]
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
/** @typedef {{ kind: "time-out" | "crash" | "status" | "output", detail: string }} Difference */
/** @typedef {{ stock: string, reheat: string, timeoutMs: number }} EngineSettings */

const OUTPUT_LIMIT = 16 * 1024 * 1024;

/**
 * @param {string} executable
 * @param {string[]} args
 * @param {string} cwd
 * @param {number} timeoutMs
 * @returns {Promise<Outcome>}
 */
function execute(executable, args, cwd, timeoutMs) {
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const child = spawn(executable, args, {
      cwd,
      // The flags alone must decide the run, or a saved command would not reproduce it.
      env: { ...process.env, REHEAT_TIERS: undefined, REHEAT_OPTIONS: undefined },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const output = { stdout: "", stderr: "" };
    let timedOut = false;
    const stop = () => {
      timedOut = true;
      child.kill("SIGKILL");
    };
    const timer = setTimeout(stop, timeoutMs);
    for (const stream of /** @type {const} */ (["stdout", "stderr"])) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
        if (output[stream].length > OUTPUT_LIMIT) {
          stop();
        }
      });
    }
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      resolve({ ...output, status, signal, timedOut, milliseconds: performance.now() - started });
    });
  });
}

/** Both engines and a scratch folder that holds one program at a time. */
export class Engines {
  /** Stack traces show the name, so it is the same in every folder. */
  static PROGRAM = "program.js";
  #folder = mkdtempSync(join(tmpdir(), "reheat-differential-"));
  #settings;

  /** @param {EngineSettings} settings with absolute paths */
  constructor(settings) {
    this.#settings = settings;
  }

  /** @param {string} source */
  load(source) {
    writeFileSync(join(this.#folder, Engines.PROGRAM), source);
  }

  runStock(timeoutMs = this.#settings.timeoutMs) {
    return execute(this.#settings.stock, ["-C", Engines.PROGRAM], this.#folder, timeoutMs);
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
    const outcome = await execute(reheat, args, this.#folder, timeoutMs);
    return { ...outcome, statistics: readStatistics(statisticsPath) };
  }

  close() {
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
 * Why the stock engine's run cannot serve as the oracle, if it cannot.
 * @param {Outcome} stock
 */
export function oracleProblem(stock) {
  if (stock.timedOut) {
    return "the stock engine timed out";
  }
  if (stock.signal !== null) {
    return `the stock engine crashed with ${stock.signal}`;
  }
  // The tiers may reach these limits at other moments.
  const limit = /Maximum call stack size exceeded|out of memory/.exec(stock.stdout + stock.stderr);
  return limit ? `the stock engine hit a limit: ${limit[0]}` : undefined;
}

/**
 * @param {Outcome} expected
 * @param {Outcome} actual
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
  if (actual.stdout !== expected.stdout) {
    return { kind: "output", detail: describeMismatch(expected.stdout, actual.stdout) };
  }
  return undefined;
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
