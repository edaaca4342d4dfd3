// Checks that a malformed artifact leaves its function in a lower tier, and that users learn why.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { assertSucceeded, buildDir, readJson, reheat, save } from "../suites/programs.mjs";

const program = save(
    "program.js",
    `function sumTo(count) {
        let sum = 0;
        for (let i = 1; i <= count; i++) sum += i;
        return sum;
    }
    let total = 0;
    for (let i = 0; i < 1000; i++) total += sumTo(4);
    print(total, sumTo(50000), jit.tierOf(sumTo));
    try {
        jit.compile(sumTo, "malformed");
    } catch (error) {
        print(error.message);
    }`,
);

const asBaseline = path.join(buildDir, "tests/malformed-baseline-tier.so");
const asOptimizing = path.join(buildDir, "tests/malformed-optimizing-tier.so");
const placements = [
    { tiers: asBaseline, fallback: "interpreter" },
    { tiers: asOptimizing, fallback: "interpreter" },
    { tiers: `${asBaseline},baseline`, fallback: "baseline" },
    { tiers: `baseline,${asOptimizing}`, fallback: "baseline" },
];

const badEntry = "malformed artifact: an entry is out of range or out of order";
const badRelocation = "malformed artifact: a relocation is out of range";
const badHelper = "malformed artifact: unknown helper";
const badExit = "malformed artifact: an exit is out of range";
const badTable = "malformed artifact: a table or one of its items is null";
const oddReason = 'a reason with "quotes" and a \\';
const reasons = {
    "no code": "malformed artifact: no code",
    "call entry past the code": "malformed artifact: the call entry is out of range",
    "unaligned private space": "malformed artifact: the private space is not aligned",
    "entry past the code": badEntry,
    "entry past the instructions": badEntry,
    "entries out of order": badEntry,
    "relocation across the end": badRelocation,
    "relocation that wraps around": badRelocation,
    "helper past the table": badHelper,
    "helper in a gap of the table": badHelper,
    "exit past the records": badExit,
    "exit past the instructions": badExit,
    "exit without a function": badExit,
    "exit without a reason": badExit,
    "entry inside a block": "malformed artifact: an entry is not at the start of a block",
    "endless code": "code-limit is reached",
    "null relocations": badTable,
    "null entries": badTable,
    "null exits": badTable,
    "null records": badTable,
    "null functions": badTable,
    "null reasons": badTable,
    "a null function": badTable,
    "a null reason": badTable,
    "another function": "malformed artifact: its first function is not the requested one",
    [oddReason]: oddReason,
};

for (const [fault, reason] of Object.entries(reasons)) {
    test(fault, () => {
        for (const { tiers, fallback } of placements) {
            const flags = [`--tiers=${tiers}`, "--expose-jit", "--stats", "--stats-json=out.json"];
            const outcome = reheat([...flags, program], { env: { TIER_FAULT: fault } });
            assertSucceeded(outcome);
            assert.equal(
                outcome.stdout,
                `10000 1250025000 ${fallback}\ntier 'malformed' declines the function: ${reason}\n`,
            );
            assert.ok(outcome.stderr.includes(`declined: ${reason}\n`), outcome.stderr);

            const stats = readJson("out.json");
            assert.equal(stats.tiers.malformed.compiled, 0);
            assert.ok(stats.tiers.malformed.declined > 1, "it was also asked without jit.compile");
            assert.deepEqual(stats.decline_reasons, { [reason]: stats.tiers.malformed.declined });
        }
    });
}
