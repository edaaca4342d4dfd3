// Checks that a program of conformance/jit succeeds and prints what it prints on qjs-reference.
// It runs once for each "// flags: ..." line that it has, or else once with no flags.
//
// usage: node check-jit-program.mjs PROGRAM
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { assertSucceeded, reference, reheat, sourceDir } from "./programs.mjs";

const program = path.resolve(process.argv[2]);
const harness = path.join(sourceDir, "conformance/jit/support/harness.js");
const args = ["--std", "-C", "-I", harness, program];

const flagLines = fs.readFileSync(program, "utf8").matchAll(/^\/\/ flags:(.*)$/gm);
const runs = Array.from(flagLines, ([, flags]) => flags.match(/\S+/g) ?? []);
if (runs.length === 0) {
    runs.push([]);
}

const expected = reference(args);
assertSucceeded(expected);

for (const flags of runs) {
    const command = ["--expose-jit", ...flags, ...args];
    test(`reheat ${command.join(" ")}`, () => {
        const outcome = reheat(command);
        assertSucceeded(outcome);
        assert.equal(outcome.stdout, expected.stdout);
    });
}
