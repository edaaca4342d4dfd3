// Checks that under emulation a program prints what it prints in the native build, and its .out
// file if it has one, and that each tier compiles the same functions.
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

/**
 * The order of compilations is left out, as it follows from the depth that recursion reaches. So
 * does which tiers are there at a given moment, when they are swapped.
 * @param {string} trace
 */
function compilationsIn(trace) {
    const line = /^\[reheat\] compile (\w+) #\d+ (.*?)(?: from .*| \(\d+ .*)?$/gm;
    const matches = trace.matchAll(line);
    const isSwapping = flags.includes("--stress=swap");
    const names = Array.from(matches, ([, tier, name]) => (isSwapping ? name : `${name} ${tier}`));
    return [...new Set(names)].sort();
}

console.log(`reheat ${args.join(" ")}`);
const emulated = reheat(args);
const native = run(path.join(process.env.REHEAT_NATIVE_BUILD ?? "build", "reheat"), args);
assertSucceeded(emulated);
assertSucceeded(native);
assert.equal(emulated.stdout, native.stdout);
if (fs.existsSync(expectedOutput)) {
    assert.equal(emulated.stdout, fs.readFileSync(expectedOutput, "utf8"));
}
assert.deepEqual(compilationsIn(emulated.stderr), compilationsIn(native.stderr));
assert.equal(compilationsIn(emulated.stderr).length > 0, !flags.includes("--tiers=none"));
