// Checks that the regexp tier obeys the options and limits that the other tiers do.
import assert from "node:assert/strict";
import test from "node:test";

import { assertSucceeded, readJson, reheat } from "../suites/programs.mjs";

/** @type {(flags: string[], script: string) => { stdout: string, stderr: string, stats: any }} */
function run(flags, script) {
    const outcome = reheat(["--tiers=regexp", "--stats-json=stats.json", ...flags, "-e", script]);
    assertSucceeded(outcome);
    return { ...outcome, stats: readJson("stats.json") };
}

/** @param {number} count */
const searches = (count) => `for (let i = 0; i < ${count}; i++) /a+b/.test("aab");`;

/** @type {[string[], number, number][]} */
const thresholds = [
    [["--jit", "regexp.threshold=5"], 4, 0],
    [["--jit", "regexp.threshold=5"], 5, 1],
    [["--jit", "regexp.threshold=500"], 499, 0],
    [["--stress=eager"], 1, 1],
    [["--jit", "regexp.compile-limit=0"], 100, 0],
    [["--jit", "filter=main"], 100, 0],
];
for (const [flags, count, compiled] of thresholds) {
    test(`${count} searches with ${flags.join(" ")} compile ${compiled}`, () => {
        const { stats } = run(flags, searches(count));
        assert.equal(stats.tiers.regexp.compiled, compiled);
        assert.equal(stats.code_bytes > 0, compiled > 0);
    });
}

test("the table and the trace name the tier, and the pattern stays one line of text", () => {
    const flags = ["--stress=eager", "--stats", "--jit", "trace=tiering"];
    const { stderr } = run(flags, String.raw`RegExp("a\n\x1b").test("\u4e00")`);
    assert.match(stderr, /^\[reheat\] compile regexp #1 \/a\?\?\/ 16-bit \(\d+ bytes\)$/m);
    assert.match(stderr, /^regexp +1 +0 /m);
});

const manyPatterns = `let found = 0;
    for (let i = 0; i < 300; i++) for (let j = 0; j < 30; j++) found += RegExp("x" + i + "\\\\b").test("x" + j);
    print(found);`;

test("at code-limit, patterns that are idle make room for those that are hot", () => {
    const { stdout, stats } = run(["--jit", "code-limit=16k"], manyPatterns);
    assert.equal(stdout, "30\n");
    assert.ok(stats.code_bytes > 0 && stats.code_bytes <= 16 << 10);
    assert.ok(stats.tiers.regexp.compiled > 200);
});

test("a pattern that does not fit is declined once, and interpreted", () => {
    const { stdout, stats } = run(
        ["--jit", "code-limit=64"],
        `${searches(100)} print(/a+b/.exec("caab"))`,
    );
    assert.equal(stdout, "aab\n");
    assert.deepEqual(stats.decline_reasons, { "code-limit is reached": 1 });
    assert.equal(stats.code_bytes, 0);
});

test("the memory limit stops backtracking, and the pattern works afterwards", () => {
    const { stdout, stats } = run(
        ["--memory-limit", "8m"],
        `const regexp = /^(?:(a)|ab)*c/;
        for (const use of [(text) => regexp.test(text), (text) => text.replace(regexp, "")]) {
            try { use("a".repeat(2e6)); } catch (error) { print(error); }
        }
        print(regexp.test("aabc"));`,
    );
    assert.equal(stdout, `${"InternalError: out of memory in regexp execution\n".repeat(2)}true\n`);
    assert.equal(stats.tiers.regexp.compiled, 1);
});

test("saved patterns are compiled like any other", () => {
    const { stdout, stats } = run(
        ["--std", "--stress=eager"],
        `const saved = bjson.write(/(?<n>\\d+)x/i);
        print(bjson.read(saved, 0, saved.byteLength).exec("a12X").groups.n);`,
    );
    assert.equal(stdout, "12\n");
    assert.equal(stats.tiers.regexp.compiled, 1);
});
