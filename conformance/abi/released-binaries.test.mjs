// Builds the tiers and the example embedder from the released commit, and runs them on today's host.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { built, outputOf } from "../dropin/hosts.mjs";
import { buildDir, readJson, scratchDir, sourceDir } from "../suites/programs.mjs";

const RELEASE = "cca0e0f91e8aee776fa0b14e0e64d44b4dff6580";
const SKIPPED = 77;
const TIERS = ["baseline", "optimizing", "regexp"];

if (spawnSync("git", ["-C", sourceDir, "cat-file", "-e", RELEASE]).status !== 0) {
    console.log(`Skipped: this copy has no git history that holds the release, ${RELEASE}.`);
    process.exit(SKIPPED);
}
outputOf("git", ["-C", sourceDir, "archive", "-o", path.join(scratchDir, "release.tar"), RELEASE]);
outputOf("tar", ["-xf", "release.tar"]);

/**
 * The shell expands the patterns among the arguments.
 * @param {string} args
 */
function compile(args) {
    const flags = "-w -fPIC -fvisibility=hidden -funsigned-char -D_GNU_SOURCE -DNDEBUG";
    outputOf("sh", ["-c", `cc ${flags} -I. -Iplugin-abi/include ${args}`]);
}

compile(`-r -o common.o support/*.c arch/*.c arch/${process.arch}/*.c`);
for (const tier of TIERS) {
    const sources = `$(find tiers/${tier} -name '*.c' ! -path '*/tests/*')`;
    compile(`-shared -o ${tier}.so common.o ${sources} -lm`);
}
const modules = TIERS.map((tier) => path.join(scratchDir, `${tier}.so`));

const folder = path.join(sourceDir, "conformance/semantics");
const programs = fs.readdirSync(folder).filter((file) => file.endsWith(".js"));

for (const flags of [[], ["--stress=eager,deopt,osr"]]) {
    test(`the released tiers run the semantics programs ${flags}`, () => {
        const entered = new Set();
        for (const name of programs) {
            const program = path.join(folder, name);
            const args = [`--tiers=${modules}`, ...flags, "--stats-json=stats.json", "-C", program];
            const expected = fs.readFileSync(program.replace(/js$/, "out"), "utf8");
            assert.equal(outputOf(built("reheat"), args), expected, name);
            const { tiers } = readJson("stats.json");
            assert.ok(tiers.baseline.compiled > 0 && tiers.optimizing.entered > 0, name);
            for (const tier of TIERS) if (tiers[tier].entered > 0) entered.add(tier);
        }
        assert.deepEqual([...entered].sort(), TIERS);
    });
}

test("the released embedder runs on today's library, with either tiers", () => {
    const headers = ["-Ihost-shim/include", `-I${built("engine/stock")}`];
    const library = [built("libreheat.so.0"), `-Wl,-rpath,${buildDir}`];
    outputOf("cc", [...headers, "examples/embedder/main.c", ...library, "-o", "embedder"]);
    const expected = /^832040\nbaseline compiled [1-9]\d*\noptimizing compiled [1-9]/;
    assert.match(outputOf("./embedder"), expected);
    assert.match(outputOf("./embedder", [], { REHEAT_TIERS: modules.join() }), expected);
});
