// Opens the files that the first release saved, and checks that today's reports keep their keys.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import * as programs from "../suites/programs.mjs";

const { assertSucceeded, readJson, reheat, scratchDir, sourceDir, stock } = programs;
fs.cpSync(path.join(sourceDir, "conformance/abi/released"), scratchDir, { recursive: true });

// The keys of these are the names of events, and depend on the run.
const TALLIES = ["decline_reasons", "reasons"];

/**
 * Asserts that a program which reads `old` finds each key in `current`, with the same type.
 * @param {any} old
 * @param {any} current
 * @param {string} place
 */
function assertKeepsKeys(old, current, place) {
    assert.equal(typeof current, typeof old, place);
    assert.equal(Array.isArray(current), Array.isArray(old), place);
    if (typeof old !== "object" || old === null) return;
    for (const [key, value] of Object.entries(old)) {
        if (Array.isArray(old) && Number(key) >= current.length) break;
        const expected = TALLIES.includes(key) ? {} : value;
        assertKeepsKeys(expected, current[key], `${place}.${key}`);
    }
}

/** @param {string} released The file to compare with today.json. */
function assertSameFormat(released) {
    const [old, current] = [readJson(released), readJson("today.json")];
    assert.equal(current.format, old.format);
    assertKeepsKeys(old, current, released);
}

test("saved bytecode runs, and is optimized", () => {
    const script = `
        const file = std.loadFile("sample.bytecode", { binary: true });
        const code = bjson.read(file.buffer, 0, file.length, bjson.READ_OBJ_BYTECODE);
        std.evalScript(code, { eval_function: true });`;
    const outcome = reheat(["--std", "--stats-json=today.json", "-e", script]);
    assert.deepEqual(outcome, stock(["sample.js"]));
    assert.ok(readJson("today.json").tiers.optimizing.entered > 0);
});

test("statistics", () => {
    assertSucceeded(reheat(["--stats-json=today.json", "sample.js"]));
    assertSameFormat("stats-1.json");
});

test("a conformance report", () => {
    const configurations = ["--config", "interpreter", "--config", "eager"];
    assertSucceeded(reheat(["conform", ...configurations, "--json", "today.json", "sample.js"]));
    assertSameFormat("conform-1.json");
});

test("a benchmark's results, which --compare reads", () => {
    const flags = ["--runs", "6", "--compare", "bench-1.json", "--json", "today.json"];
    assertSucceeded(reheat(["bench", ...flags, "sample.js"]));
    const { results } = readJson("today.json").scripts[0];
    assert.equal(results.length, 3);
    for (const result of results) assert.ok(result.against_saved.first_run.ratio > 0);
    assertSameFormat("bench-1.json");
});
