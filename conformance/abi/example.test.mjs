// Builds the example tier outside the tree, as its author would, and runs it on today's host.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import * as programs from "../suites/programs.mjs";

const { assertSameAsStock, buildDir, readJson, reheat, scratchDir, sourceDir } = programs;
const prefix = path.join(scratchDir, "prefix");
const demo = path.join(sourceDir, "examples/tier/demo.js");
const cases = path.join(sourceDir, "conformance/abi/numeric-cases.js");
const options = {
    encoding: /** @type {const} */ ("utf8"),
    env: { PATH: process.env.PATH, PKG_CONFIG_PATH: path.join(prefix, "lib/pkgconfig") },
};

/**
 * Returns the module's path.
 * @param {string} name
 * @param {string[]} args For make.
 */
function build(name, args) {
    const folder = path.join(scratchDir, name);
    fs.cpSync(path.join(prefix, "share/reheat/examples/tier"), folder, { recursive: true });
    execFileSync("make", ["-B", "-C", folder, "CFLAGS=-O1 -Wall -Wextra -Werror", ...args], options);
    return path.join(folder, "reheat-numeric.so");
}

/** @param {string} module */
function checkResults(module) {
    const flags = [`--tiers=${module}`, "--stats-json=out.json"];
    assert.equal(assertSameAsStock([cases], [...flags, "--expose-jit"]).status, 0);
    assertSameAsStock([cases], [`--tiers=${module},optimizing`, "--stress=swap"]);

    const { stdout } = assertSameAsStock([demo], flags);
    const { compiled, entered, declined, osr_entries } = readJson("out.json").tiers.numeric;
    assert.deepEqual([compiled, entered, declined], [2, 2, 1]);
    assert.ok(osr_entries >= 2);
    const padded = path.join(buildDir, "reheat-padded");
    assert.equal(execFileSync(padded, [`--tiers=${module}`, demo], options), stdout);
}

execFileSync("cmake", ["--install", buildDir, "--prefix", prefix], options);

test("from the installed headers and pkg-config", () => {
    const module = build("installed", ["install"]);
    checkResults(module);
    assert.match(execFileSync(path.join(prefix, "bin/reheat"), ["tiers"], options), /numeric/);

    const script = `
        const square = (x) => x * x, wrap = (x) => [x];
        const run = (n) => { for (let i = 0; i < n; i++) [i].map(square).map(wrap); };
        run(100), print([square, wrap].map(jit.tierOf));
        run(2000), print([square, wrap].map(jit.tierOf), jit.stats().deopt.reasons.unreached);`;
    const flags = [`--tiers=${module},baseline,optimizing`, "--jit=filter=square,wrap"];
    const { stdout } = reheat([...flags, "--expose-jit", "-e", script]);
    assert.equal(stdout, "numeric,baseline\noptimizing,optimizing undefined\n");
});

test("from the frozen headers of 1.0", () => {
    const frozenDir = path.join(scratchDir, "frozen-headers");
    fs.cpSync(path.join(sourceDir, "conformance/abi/frozen-1.0"), frozenDir, { recursive: true });
    checkResults(build("frozen", ["REHEAT_CFLAGS=-I../frozen-headers"]));
});
