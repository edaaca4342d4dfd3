// Checks that a host hears and sees on the drop-in library what it does on the reference engine.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { built, outputOf } from "../dropin/hosts.mjs";

const script = fs.readFileSync(new URL("seen-by-a-host.js", import.meta.url), "utf8");
const expected = outputOf(built("tests/oracle-reference-host"), [script]);

/** @type {Record<string, string>[]} */
const environments = [
    { REHEAT_TIERS: "none" },
    {},
    { REHEAT_OPTIONS: "stress=eager" },
    { REHEAT_OPTIONS: "stress=eager,deopt,collect" },
];

for (const env of environments) {
    test(`promises, jobs and memory usage with ${JSON.stringify(env)}`, () => {
        assert.equal(outputOf(built("tests/oracle-host"), [script], env), expected);
    });
}
