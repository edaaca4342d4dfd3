// Starts programs through a shell that stays alive. Forking Node.js itself takes about as long as
// running a generated program does.

import { spawn } from "node:child_process";
import { readFileSync, unlinkSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { shellCommand } from "./configuration.js";

/**
 * @typedef {object} Outcome
 * @property {string} stdout
 * @property {string} stderr
 * @property {number | null} status
 * @property {string | null} signal
 * @property {boolean} timedOut it was stopped for running or printing without end
 * @property {number} milliseconds
 */

/** 16 MiB, in the shell's blocks. A program that prints more gets SIGXFSZ. */
const OUTPUT_LIMIT_BLOCKS = 32768;
/** A shell reports death by a signal as this plus the signal's number. */
const SIGNAL_BASE = 128;

export class Launcher {
  #folder;
  #shell;
  #replies;

  /** @param {string} folder where programs run, and their output is kept */
  constructor(folder) {
    this.#folder = folder;
    this.#shell = spawn("sh", [], {
      cwd: folder,
      // The flags alone must decide the run, or a saved command would not reproduce it.
      env: { ...process.env, REHEAT_TIERS: undefined, REHEAT_OPTIONS: undefined },
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.#replies = createInterface(this.#shell.stdout)[Symbol.asyncIterator]();
    // The shell's background jobs ignore Ctrl-C, so it has to end the one that is running.
    this.#shell.stdin.write(`ulimit -f ${OUTPUT_LIMIT_BLOCKS}; trap 'kill $!; exit' INT TERM\n`);
  }

  /**
   * Runs one program at a time.
   * @param {readonly string[]} command
   * @param {number} timeoutMs
   * @returns {Promise<Outcome>}
   */
  async run(command, timeoutMs) {
    const started = performance.now();
    this.#shell.stdin.write(
      `${shellCommand(command)} </dev/null >stdout 2>stderr & echo $!; wait $!; echo $?\n`,
    );
    const pid = await this.#readNumber();
    let stopped = false;
    const timer = setTimeout(() => {
      stopped = killIfAlive(pid);
    }, timeoutMs);
    const code = await this.#readNumber().finally(() => clearTimeout(timer));
    const [signal = null] =
      Object.entries(constants.signals).find(([, number]) => code === SIGNAL_BASE + number) ?? [];
    return {
      stdout: takeFile(join(this.#folder, "stdout")),
      stderr: takeFile(join(this.#folder, "stderr")),
      status: signal === null ? code : null,
      signal,
      timedOut: (stopped && signal === "SIGKILL") || signal === "SIGXFSZ",
      milliseconds: performance.now() - started,
    };
  }

  async #readNumber() {
    const { value, done } = await this.#replies.next();
    if (done) {
      throw new Error("the shell that starts the engines has ended");
    }
    return Number(value);
  }

  close() {
    this.#shell.stdin.end();
  }
}

/**
 * Removes the file too: overwriting it would make some file systems write it to the disk first.
 * @param {string} path
 */
function takeFile(path) {
  const text = readFileSync(path, "utf8");
  unlinkSync(path);
  return text;
}

/** @param {number} pid */
function killIfAlive(pid) {
  try {
    return process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}
