// Runs any program in the scratch folder, with none of the developer's settings for the JIT.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";

import { assertSucceeded, buildDir, readJson, scratchDir } from "../suites/programs.mjs";

export const hotScript =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } fib(27)";
export const hotResult = "196418\n";
export const printHotResult = ["-e", hotScript.replace("fib(27)", "print(fib(27))")];
export const withStats = { REHEAT_OPTIONS: "stats-json=stats.json" };

/** @param {string} name */
export const built = (name) => path.join(buildDir, name);

/**
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} env
 * @returns {import("../suites/programs.mjs").Outcome}
 */
export function run(program, args = [], env = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("REHEAT_"));
    const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
        cwd: scratchDir,
        env: { ...Object.fromEntries(inherited), ...env },
        encoding: "utf8",
    });
    assert.ifError(error);
    return { status: signal ?? status, stdout, stderr };
}

/**
 * Returns what the program prints, and fails if it does.
 * @type {(...parameters: Parameters<typeof run>) => string}
 */
export function outputOf(program, args, env) {
    const outcome = run(program, args, env);
    assertSucceeded(outcome);
    return outcome.stdout;
}

/** The names of the tiers that compiled something, according to stats.json. */
export function busyTiers() {
    const tiers = Object.entries(readJson("stats.json").tiers);
    return tiers.filter(([, tier]) => tier.compiled > 0).map(([name]) => name);
}
