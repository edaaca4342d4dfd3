// Runs one program under `reheat run` and under the Node.js that runs the tests.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import nodeTest from "node:test";

import { reheat, scratchDir } from "../suites/programs.mjs";

const [major, minor] = process.versions.node.split(".").map(Number);
const skip = (major !== 20 || minor < 19) && "the layer follows Node.js 20, from 20.19 on";

/** A test that needs Node.js as its oracle. @param {string} name @param {() => void} body */
export const test = (name, body) => nodeTest(name, { skip }, body);

/** @param {string[]} args @param {string} input */
export function node(args, input = "") {
    const options = { cwd: scratchDir, input, maxBuffer: Infinity, timeout: 120_000 };
    const { status, signal, stdout, stderr } = spawnSync(process.execPath, args, options);
    return { status: signal ?? status, stdout: String(stdout), stderr: String(stderr) };
}

/**
 * Asserts the same standard output and exit status, and returns both outcomes.
 * @param {string[]} args
 * @param {{ input?: string, jitFlags?: string[] }} options
 */
export function assertSameAsNode(args, { input, jitFlags = [] } = {}) {
    const expected = node(args, input);
    const actual = reheat(["run", ...jitFlags, ...args], { input });
    assert.equal(actual.status, expected.status, `${actual.stderr}\nNode:\n${expected.stderr}`);
    assert.deepEqual(actual.stdout.split("\n"), expected.stdout.split("\n"));
    return { actual, expected };
}
