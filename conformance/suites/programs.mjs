// Runs the built programs for a test, each test file in a scratch folder of its own.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{ status: number | string | null, stdout: string, stderr: string }} Outcome */
/** @typedef {{ env?: Record<string, string>, input?: string }} RunOptions */

export const sourceDir = fileURLToPath(new URL("../..", import.meta.url));
export const buildDir = path.resolve(process.env.REHEAT_BUILD_DIR ?? path.join(sourceDir, "build"));
export const scratchDir = fs.mkdtempSync(path.join(os.tmpdir(), "reheat-test-"));
process.on("exit", () => fs.rmSync(scratchDir, { recursive: true }));

// The developer's own settings must not change what a test means.
const cleanEnvironment = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(REHEAT|QJS)_/.test(name)),
);
const HANG_MS = 120_000;

/**
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} options
 * @returns {Outcome} Its status is the signal's name if one ended the program.
 */
function run(program, args, { env = {}, input = "" }) {
    const { error, status, signal, stdout, stderr } = spawnSync(path.join(buildDir, program), args, {
        cwd: scratchDir,
        env: { ...cleanEnvironment, ...env },
        input,
        encoding: "utf8",
        maxBuffer: Infinity,
        timeout: HANG_MS,
    });
    assert.ifError(error);
    return { status: signal ?? status, stdout, stderr };
}

/** @type {(args: string[], options?: RunOptions) => Outcome} */
export const reheat = (args, options = {}) => run("reheat", args, options);

/** @type {(args: string[], options?: RunOptions) => Outcome} */
export const stock = (args, options = {}) => run("qjs-stock", args, options);

/**
 * The oracle: the stock engine with only the fixes.
 * @type {(args: string[], options?: RunOptions) => Outcome}
 */
export const reference = (args, options = {}) => run("qjs-reference", args, options);

/**
 * Writes a file in the scratch folder, and returns its name.
 * @param {string} name
 * @param {string | Uint8Array} content
 */
export function save(name, content) {
    const file = path.join(scratchDir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return name;
}

/** @param {string} name A file in the scratch folder. */
export function readJson(name) {
    return JSON.parse(fs.readFileSync(path.join(scratchDir, name), "utf8"));
}

/** @param {Outcome} outcome */
export function assertSucceeded({ status, stdout, stderr }) {
    assert.equal(status, 0, `ended with ${status}:\n${stdout}${stderr}`);
}

/**
 * Asserts that reheat prints and exits as qjs-reference does, and returns the outcome.
 * @param {string[]} args
 * @param {string[]} jitFlags Given to reheat only.
 */
export function assertSameAsStock(args, jitFlags = []) {
    const outcome = reheat([...jitFlags, ...args]);
    assert.deepEqual(outcome, reference(args));
    return outcome;
}
