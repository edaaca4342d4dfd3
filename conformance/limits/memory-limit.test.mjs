// Checks that --memory-limit stops compiled code with the catchable error that qjs-stock gives.
import assert from "node:assert/strict";
import test from "node:test";

import { assertSameAsStock, assertSucceeded, reheat } from "../suites/programs.mjs";
import { scriptPath, tierLists } from "./support/configurations.mjs";

const args = ["--memory-limit=4m", "-C", scriptPath("exhaust-memory.js")];
const recovery = /^(\w+: InternalError: out of memory\n)+recovered 10000\n$/;

for (const tiers of tierLists) {
    for (const stress of [[], ["--stress=eager,deopt,osr"]]) {
        const flags = ["--expose-jit", `--tiers=${tiers}`, ...stress];
        test(flags.join(" "), () => {
            const outcome = assertSameAsStock(args, flags);
            assertSucceeded(outcome);
            assert.match(outcome.stdout, recovery);
        });
    }
}

// The stock engine crashes here.
test("bind runs out of memory between the function and its state", () => {
    const outcome = reheat([
        "--memory-limit=4m",
        "-e",
        `const kept = [], args = new Array(2000).fill(0);
        try { for (;;) kept.push(Math.max.bind(...args)); } catch { kept.length = 0; print("caught"); }`,
    ]);
    assertSucceeded(outcome);
    assert.equal(outcome.stdout, "caught\n");
});
