// Checks `reheat tiers` and the help texts.
import assert from "node:assert/strict";
import test from "node:test";

import { assertSucceeded, reheat } from "../suites/programs.mjs";

test("tiers lists each module with options that --jit accepts", () => {
    const outcome = reheat(["tiers"]);
    assertSucceeded(outcome);
    for (const name of ["baseline", "optimizing"]) {
        const entry = `^${name} \\d.*\n.*\n  ABI +\\d+\n  path +/.*/reheat-${name}\\.so\n  options +${name}\\.`;
        assert.match(outcome.stdout, new RegExp(entry, "m"));
    }
    const settings = outcome.stdout.match(/\w+\.[\w-]+=(\d+|on|off)$/gm) ?? [];
    assert.ok(settings.length > 5);
    assertSucceeded(reheat([...settings.flatMap((setting) => ["--jit", setting]), "-e", "0"]));
    assert.equal(reheat(["tiers", "extra"]).status, 2);
});

test("--help names each subcommand, and each has its own", () => {
    const { stdout } = reheat(["--help"]);
    for (const name of ["bench", "conform", "run", "tiers"]) {
        assert.ok(stdout.includes(`reheat ${name} `), name);
        const outcome = reheat([name, "--help"]);
        assertSucceeded(outcome);
        assert.ok(outcome.stdout.includes(`reheat ${name}`), name);
    }
});
