// The oracle and Reheat both have the fixes, and the stock engine needs each of them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { reference, reheat, sourceDir, stock } from "../suites/programs.mjs";

const here = (name) => path.join(sourceDir, "conformance/oracle", name);
const expected = fs.readFileSync(here("fixes.out"), "utf8");
const engines = {
    "qjs-reference": reference,
    reheat,
    "reheat --stress=eager": (args) => reheat(["--stress=eager", ...args]),
};

test("the stock engine gets every line wrong", () => {
    const lines = stock(["-C", here("fixes.js")]).stdout.split("\n").filter(Boolean);
    assert.equal(lines.length, expected.split("\n").length - 1);
    assert.deepEqual(lines.filter((line) => expected.includes(`${line}\n`)), []);
});

for (const [name, run] of Object.entries(engines)) {
    test(`${name} gives the standard's results`, () => {
        assert.equal(run(["-C", here("fixes.js")]).stdout, expected);
    });

    test(`${name} delivers a message from the second worker`, () => {
        assert.equal(run([here("second-worker.mjs")]).stdout, "pong\n");
    });
}

for (const name of ["qjs-reference", "reheat"]) {
    test(`no builtin of ${name} shows how a value is stored`, () => {
        assert.equal(engines[name](["-C", here("storage-is-hidden.js")]).stdout, "no call tells the storage\n");
    });
}
