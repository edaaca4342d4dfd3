// Checks that a tier which cannot work with the host is refused, by file name and cause.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { buildDir, reheat } from "../suites/programs.mjs";

const module = path.join(buildDir, "tests/unloadable-tier.so");

/** @param {string} fault */
function load(fault) {
    const args = [`--tiers=baseline,${module}`, "--expose-jit", "-e", "print(jit.tiers())"];
    return reheat(args, { env: { TIER_FAULT: fault } });
}

for (const fault of ["none", "longer table"]) {
    test(`a tier loads with the fault "${fault}"`, () => {
        assert.deepEqual(load(fault), { status: 0, stdout: "baseline,idle\n", stderr: "" });
    });
}

const causes = {
    "newer ABI": /ABI version 99, and this host has version 1/,
    "older ABI": /ABI version 0, and this host has version 1/,
    "returns NULL": /refuses this host/,
    "short table": /table is incomplete/,
    "no name": /table is incomplete/,
    "no compiler": /table is incomplete/,
    "unknown role": /role \(77\)/,
    "no pattern compiler": /table is incomplete/,
    "reserved name": /cannot be called 'interpreter'/,
    "taken name": /another is called 'baseline'/,
};

for (const [fault, cause] of Object.entries(causes)) {
    test(`a tier is refused for the fault "${fault}"`, () => {
        const { status, stdout, stderr } = load(fault);
        assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
        assert.ok(stderr.startsWith(`reheat: cannot load tier '${module}': `), stderr);
        assert.match(stderr, cause);
    });
}
