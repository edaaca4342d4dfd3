// Runs the engine's own api-test.c against libqjs.so.0, with each tier eager and with all of them.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { assertSucceeded } from "../suites/programs.mjs";
import { built, run } from "./hosts.mjs";

const tiers = fs
    .readdirSync(built("tiers"))
    .flatMap((name) => /^reheat-(.*)\.so$/.exec(name)?.[1] ?? []);

for (const list of [...tiers, tiers.join(",")]) {
    test(`api-test.c with ${list}`, () => {
        const env = { REHEAT_TIERS: list, REHEAT_OPTIONS: "stress=eager trace=tiering" };
        const outcome = run(built("tests/dropin-api-test"), [], env);
        assertSucceeded(outcome);
        assert.doesNotMatch(outcome.stderr, /without the JIT/);
        for (const tier of list.split(",").filter((name) => name !== "regexp")) {
            assert.match(outcome.stderr, new RegExp(`compile ${tier} `));
        }
    });
}
