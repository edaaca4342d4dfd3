// Checks that compiled code recurses about as deep as qjs-stock, and overflows as it does.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { assertSucceeded, buildDir, reheat, stock } from "../suites/programs.mjs";
import { scriptPath, tierLists } from "./support/configurations.mjs";

/** @typedef {{ depth: number, error?: string }} Descent */
/** @typedef {Record<string, { cold: Descent, hot: Descent, tier?: string }>} Report */

const OVERFLOW = "RangeError: Maximum call stack size exceeded";
const LEAST_SHARE_OF_DEPTH = 0.9;

// Sanitizers enlarge the C frames of reheat, and not those of qjs-stock.
const cache = fs.readFileSync(path.join(buildDir, "CMakeCache.txt"), "utf8");
const areDepthsComparable = !/^REHEAT_SANITIZE:BOOL=ON$/m.test(cache);

/**
 * @param {typeof stock} engine
 * @param {string[]} flags
 * @returns {Report} In which every descent has ended in a catchable overflow.
 */
function measure(engine, flags) {
    const outcome = engine([...flags, "-C", scriptPath("recursion.js")]);
    assertSucceeded(outcome);
    const report = JSON.parse(outcome.stdout);
    for (const [kind, { cold, hot }] of Object.entries(report)) {
        assert.deepEqual([cold.error, hot.error], [OVERFLOW, OVERFLOW], kind);
    }
    return report;
}

for (const size of [[], ["--stack-size=256k"]]) {
    const expected = measure(stock, size);
    for (const tiers of tierLists) {
        const flags = ["--expose-jit", `--tiers=${tiers}`, ...size];
        test(flags.join(" "), () => {
            const shortfalls = [];
            for (const [kind, { cold, hot, tier }] of Object.entries(measure(reheat, flags))) {
                assert.equal(tier, tiers.at(-1), kind);
                const least = LEAST_SHARE_OF_DEPTH * expected[kind].hot.depth;
                if (areDepthsComparable && Math.min(cold.depth, hot.depth) < least) {
                    shortfalls.push(`${kind}: ${cold.depth} cold, ${hot.depth} hot, of ${least}`);
                }
            }
            assert.deepEqual(shortfalls, []);
        });
    }
}

for (const tiers of tierLists) {
    test(`--tiers=${tiers} obeys --stack-size`, () => {
        const small = measure(reheat, [`--tiers=${tiers}`, "--stack-size=256k"]);
        const large = measure(reheat, [`--tiers=${tiers}`, "--stack-size=1m"]);
        assert.ok(large.plain.hot.depth > 3 * small.plain.hot.depth);
    });
    test(`--tiers=${tiers} overflows catchably under stress`, () => {
        measure(reheat, [`--tiers=${tiers}`, "--stress=eager,deopt,osr"]);
    });
}
