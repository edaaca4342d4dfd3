// Compares the regexp tier with the reference engine on random pairs of a pattern and a subject.
//
// usage: node random-pairs.test.mjs [PAIR_COUNT [FIRST_SEED]]
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { assertSucceeded, readJson, reference, reheat, sourceDir } from "../suites/programs.mjs";

const [pairCount = "15000", firstSeed = "1"] = process.argv.slice(2);
const program = [path.join(sourceDir, "conformance/regexp/print-pairs.js"), firstSeed, pairCount];
const oracle = reference(program);
assertSucceeded(oracle);
const expected = oracle.stdout.trimEnd().split("\n");
assert.equal(expected.length, Number(pairCount));

/** @param {string[]} flags */
function compare(flags) {
    const outcome = reheat([...flags, "--stats-json=stats.json", ...program]);
    assertSucceeded(outcome);
    const lines = outcome.stdout.split("\n");
    expected.forEach((line, index) => assert.equal(lines[index], line));
    return readJson("stats.json").tiers.regexp;
}

const eager = ["--tiers=regexp", "--stress=eager"];

test("every pattern is compiled, and answers as in the reference engine", () => {
    const { compiled, declined, counters } = compare(eager);
    assert.equal(declined, 0);
    assert.ok(compiled > expected.length / 5);
    for (const [name, count] of Object.entries(counters)) {
        assert.ok(count > 0, `no pattern counted among ${name}`);
    }
});

test("so it does without the optional passes", () => {
    const off = ["runs", "guards", "scanning"].flatMap((pass) => ["--jit", `regexp.${pass}=off`]);
    const { compiled, counters } = compare([...eager, ...off]);
    assert.ok(compiled > expected.length / 5);
    assert.equal(counters.runs + counters.scans + counters.landmarks, 0);
});

test("the shortcuts answer the same over the interpreter", () => {
    assert.equal(compare(["--tiers=none"]), undefined);
});
