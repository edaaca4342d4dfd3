// Checks that under emulation a program prints what it prints in the native build, and its .out
// file if it has one, and that the same functions are compiled and discarded in the same order.
//
// usage: node check-like-native.mjs PROGRAM [FLAG...]
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { run } from "../dropin/hosts.mjs";
import { assertSucceeded, reheat } from "../suites/programs.mjs";

const [program, ...flags] = process.argv.slice(2);
const args = [...flags, "--jit", "trace=tiering", "-C", program];
const expectedOutput = program.replace(/\.js$/, ".out");

/** @param {string} trace Only sizes, and the paths of modules, may differ. */
const eventsOf = (trace) => trace.replace(/ \(\d+ bytes\)| from \/.*/g, "").split("\n");

console.log(`reheat ${args.join(" ")}`);
const emulated = reheat(args);
const native = run(path.join(process.env.REHEAT_NATIVE_BUILD ?? "build", "reheat"), args);
assertSucceeded(emulated);
assertSucceeded(native);
assert.equal(emulated.stdout, native.stdout);
if (fs.existsSync(expectedOutput)) {
    assert.equal(emulated.stdout, fs.readFileSync(expectedOutput, "utf8"));
}
assert.deepEqual(eventsOf(emulated.stderr), eventsOf(native.stderr));
assert.equal(/\] compile /.test(emulated.stderr), !flags.includes("--tiers=none"));
