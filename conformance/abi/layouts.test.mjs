// Checks that the very same tier modules work in a host whose structures are laid out differently.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import * as programs from "../suites/programs.mjs";

const { assertSucceeded, buildDir, readJson, reheat, scratchDir, sourceDir, stock } = programs;

/** @param {string[]} args */
function padded(args) {
    const program = path.join(buildDir, "reheat-padded");
    const { status, signal, stdout, stderr } = spawnSync(program, args, { encoding: "utf8", env: {} });
    assertSucceeded({ status: signal ?? status, stdout, stderr });
    return stdout;
}

test("the layouts differ", () => {
    const args = [`--tiers=${path.join(buildDir, "tests/layout-probe-tier.so")}`, "-e", "0"];
    const usual = JSON.parse(reheat(args).stdout);
    for (const [member, offset] of Object.entries(JSON.parse(padded(args)))) {
        assert.notEqual(offset, usual[member], member);
    }
});

test("the modules are the same", () => {
    assert.equal(padded(["tiers"]), reheat(["tiers"]).stdout);
});

test("the semantics programs", () => {
    const folder = path.join(sourceDir, "conformance/semantics");
    const statsFile = path.join(scratchDir, "stats.json");
    for (const name of fs.readdirSync(folder).filter((file) => file.endsWith(".js"))) {
        const expected = fs.readFileSync(path.join(folder, name.replace(/js$/, "out")), "utf8");
        for (const flags of [[], ["--stress=eager,deopt"]]) {
            const args = [...flags, `--stats-json=${statsFile}`, "-C", path.join(folder, name)];
            assert.equal(padded(args), expected, args.join(" "));
            const { baseline, optimizing } = readJson("stats.json").tiers;
            assert.ok(baseline.compiled > 0 && optimizing.entered > 0, name);
        }
    }
});

// These assert for themselves that they run in the top tier.
const jitDir = path.join(sourceDir, "conformance/jit");
for (const name of fs.readdirSync(jitDir).filter((file) => file.startsWith("guess-"))) {
    test(name, () => {
        const harness = path.join(jitDir, "support/harness.js");
        const args = ["--std", "-C", "-I", harness, path.join(jitDir, name)];
        assert.equal(padded(["--expose-jit", ...args]), stock(args).stdout);
    });
}
