// Each file of programs/ prints what it observes, and must print the same under Node.js.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { sourceDir } from "../suites/programs.mjs";
import { assertSameAsNode, test } from "./compare.mjs";

const folder = path.join(sourceDir, "conformance/node/programs");

for (const name of fs.readdirSync(folder).filter((each) => !each.startsWith("show"))) {
    for (const flag of ["--tiers=none", "--stress=eager"]) {
        test(`${name} ${flag}`, () => {
            const { expected } = assertSameAsNode([path.join(folder, name)], { jitFlags: [flag] });
            assert.equal(expected.status, 0, expected.stderr);
            assert.notEqual(expected.stdout, "");
        });
    }
}
