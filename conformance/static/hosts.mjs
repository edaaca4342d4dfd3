// What the tests of hosts that compile the engine in have in common.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { built, busyTiers, hotResult, hotScript, outputOf, run, withStats } from "../dropin/hosts.mjs";
import { scratchDir, sourceDir } from "../suites/programs.mjs";

/** The engine's own command line, unchanged. */
export const qjsSources = [built("engine/stock/qjs.c"), path.join(sourceDir, "cmake/empty_bytecode.c")];

/**
 * Copies an example to the scratch folder, with the amalgamation in its vendor/reheat.
 * @param {string} name
 */
export function vendorInto(name) {
    fs.cpSync(path.join(sourceDir, "examples", name), path.join(scratchDir, name), { recursive: true });
    const script = path.join(sourceDir, "scripts/amalgamation/main.mjs");
    outputOf("node", [script, built("engine/patched"), built("licences"), `${name}/vendor/reheat`]);
}

/** @param {string} host A program that prints the value of its argument. */
export function assertExampleWorks(host) {
    assert.equal(outputOf(host, [hotScript], withStats), hotResult);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
    assert.deepEqual(run(host, ["throw Error('é')"]), { status: 1, stdout: "", stderr: "Error: é\n" });
}

/**
 * @param {string} qjs A program that was built from qjsSources.
 * @param {RegExp} names Of the programs to run.
 */
export function assertRunsSemantics(qjs, names = /\.js$/) {
    const folder = path.join(sourceDir, "conformance/semantics");
    const busy = new Set();
    for (const name of fs.readdirSync(folder).filter((file) => names.test(file))) {
        const expected = fs.readFileSync(path.join(folder, name.replace(/js$/, "out")), "utf8");
        assert.equal(outputOf(qjs, ["-C", path.join(folder, name)], withStats), expected, name);
        for (const tier of busyTiers()) busy.add(tier);
    }
    assert.deepEqual([...busy].sort(), ["baseline", "optimizing", "regexp"]);
}
