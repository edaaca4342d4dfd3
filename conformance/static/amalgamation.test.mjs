// Builds the example Make host on the amalgamation, and then the engine's command line on the same
// objects.
//
// usage: node amalgamation.test.mjs [CC=COMPILER] [CFLAGS=FLAGS] [LDFLAGS=FLAGS]
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { run } from "../dropin/hosts.mjs";
import { assertSucceeded, scratchDir } from "../suites/programs.mjs";
import { assertExampleWorks, assertRunsSemantics, qjsSources, vendorInto } from "./hosts.mjs";

/** @param {string[]} args */
function make(args) {
    const outcome = run("make", ["-C", "make-host", "CFLAGS=-O0", ...process.argv.slice(2), ...args]);
    assertSucceeded(outcome);
    return outcome;
}

vendorInto("make-host");

test("the example builds with no flag and no compiler's warning, and has the JIT", () => {
    assert.doesNotMatch(make([]).stderr, /\.[ch]:\d+:\d+: warning/);
    assertExampleWorks("make-host/host");
});

test("the semantics programs run in all three tiers", () => {
    const text = qjsSources.map((file) => fs.readFileSync(file, "utf8")).join("");
    fs.writeFileSync(path.join(scratchDir, "make-host/host.c"), `#define _GNU_SOURCE\n${text}`);
    make(["--what-if=host.c"]);
    // They take long without optimization, so a few then stand for the rest.
    const isOptimized = process.argv.some((arg) => /^CFLAGS=.*-O[^0]/.test(arg));
    assertRunsSemantics("make-host/host", isOptimized ? undefined : /^(classes|regexps|strings)\.js$/);
});
