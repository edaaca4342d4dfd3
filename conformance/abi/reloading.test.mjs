// Checks that modules are really closed, and that a rebuilt one is picked up.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { assertSucceeded, buildDir, reheat, save, scratchDir } from "../suites/programs.mjs";

const baseline = fs.readFileSync(path.join(buildDir, "tiers/reheat-baseline.so"), "latin1");

/**
 * The baseline tier as another build would be, with a name of the same length.
 * @param {string} name
 * @param {string} [version]
 */
function rebuild(name, version = "0.1.0") {
    const text = baseline.replaceAll("baseline\0", `${name}\0`).replaceAll("0.1.0\0", `${version}\0`);
    return Buffer.from(text, "latin1");
}

const prelude = `
    const isMapped = (name) => std.loadFile("/proc/self/maps").includes(name);
    const replace = (from, to) => os.rename(from, to);
    function overwrite(from, to) {
        const file = std.open(to, "wb");
        file.write(std.loadFile(from, { binary: true }).buffer);
        file.close();
    }
    function spin(action) {
        const seen = new Set();
        for (let i = 0; i < 4000; i++) {
            if (i === 2000) action();
            if (i >= 1000) seen.add(jit.currentTier());
        }
        return [...seen].join();
    }`;

/** @type {(flags: string[], script: string) => string[]} */
const command = (flags, script) => [...flags, "--std", "--expose-jit", "-e", prelude + script];

/** @type {(flags: string[], script: string) => string} */
function output(flags, script) {
    const outcome = reheat(command(flags, script));
    assertSucceeded(outcome);
    return outcome.stdout;
}

test("a module that is not in use is gone from the process", () => {
    const script = `
        const report = () => print(["baseline", "optimizing"].map((name) => isMapped("reheat-" + name)));
        spin(report);
        spin(() => jit.use(["baseline"])), report();
        spin(() => jit.use([])), report();
        print(jit.stats().code_bytes);
        spin(() => jit.use(["optimizing"])), report();`;
    assert.equal(output([], script), "true,true\ntrue,false\nfalse,false\n0\nfalse,true\n");
});

for (const install of ["replace", "overwrite"]) {
    test(`a module is picked up after "${install}", under a frame of the old one`, () => {
        save("mine.so", rebuild("edition1"));
        save("next.so", rebuild("edition2"));
        const script = `
            print(isMapped("mine.so"));
            print(spin(() => { ${install}("next.so", "mine.so"); jit.use(["./mine.so"]); }));
            jit.use([]);
            print(isMapped("mine.so"), Object.keys(jit.stats().tiers));`;
        assert.equal(
            output(["--tiers=./mine.so"], script),
            "true\nedition1,edition2\nfalse edition1,edition2\n",
        );
    });
}

test("a rebuilt module with the old name replaces the code, and keeps the statistics", () => {
    save("mine.so", rebuild("edition1"));
    save("next.so", rebuild("edition1", "0.2.0"));
    const script = `
        const compiled = () => jit.stats().tiers.edition1.compiled;
        spin(() => jit.use(["./mine.so"]));
        print(compiled());
        spin(() => { overwrite("next.so", "mine.so"); jit.use(["./mine.so"]); });
        print(compiled());`;
    assert.equal(output(["--tiers=./mine.so", "--jit=filter=spin"], script), "1\n2\n");
});

test("a broken rebuild leaves the old module at work", () => {
    save("mine.so", rebuild("edition1"));
    save("next.so", rebuild("edition2").subarray(0, 5000));
    const script = `
        overwrite("next.so", "mine.so");
        print(spin(() => { try { jit.use(["./mine.so"]); } catch (error) { print(error.message); } }));`;
    assert.equal(
        output(["--tiers=./mine.so"], script),
        "jit.use: cannot load tier './mine.so': the file is truncated\nedition1\n",
    );
});

test("an installed module is picked up by its name after an upgrade", () => {
    const program = path.join(scratchDir, "reheat");
    fs.copyFileSync(path.join(buildDir, "reheat"), program);
    save("tiers/reheat-mine.so", rebuild("edition1"));
    save("next.so", rebuild("edition2"));
    const script = `print(spin(() => { replace("next.so", "tiers/reheat-mine.so"); jit.use(["mine"]); }));`;
    const options = { cwd: scratchDir, env: {} };
    const { stdout, stderr } = spawnSync(program, command(["--tiers=mine"], script), options);
    assert.equal(`${stdout}${stderr}`, "edition1,edition2\n");
});

test("options apply to a tier that is loaded later", () => {
    const flags = ["--tiers=none", "--jit=optimizing.inlining=off"];
    const script = `jit.use(["optimizing"]); print(jit.stats().tiers.optimizing.passes.inlining);`;
    assert.equal(output(flags, script), "false\n");
});

test("1,000 swaps leave memory flat", () => {
    save("mine.so", rebuild("edition1"));
    const script = `
        const sets = [["baseline", "optimizing"], ["./mine.so"], [], ["optimizing"]];
        const step = (point, i) => ({ x: point.x + i / 2 });
        function swap(count) {
            let point = { x: 0 };
            for (let round = 0; round < count; round++) {
                jit.use(sets[round % sets.length]);
                for (let i = 0; i < 1200; i++) point = step(point, i);
            }
            return {
                resident: std.loadFile("/proc/self/statm").split(" ")[1] * 4096,
                mappings: std.loadFile("/proc/self/maps").split("\\n").length,
                files: os.readdir("/proc/self/fd")[0].length,
                ...jit.stats(),
            };
        }
        print(JSON.stringify([swap(200), swap(1000)]));`;
    const [before, after] = JSON.parse(output([], script));
    const grown = (/** @type {string} */ key) => after[key] - before[key];
    console.log(`resident memory grew by ${grown("resident")} bytes`);
    assert.equal(grown("swaps"), 1000);
    assert.ok(after.tiers.optimizing.compiled - before.tiers.optimizing.compiled >= 200);
    assert.equal(grown("files"), 0);
    assert.ok(grown("code_bytes") < 16384);
    // The sanitizers hold on to what is freed.
    if (!fs.readFileSync(path.join(buildDir, "reheat")).includes("__asan_init")) {
        assert.ok(grown("mappings") < 10, `${grown("mappings")} more mappings`);
        assert.ok(grown("resident") < 512 * 1024);
    }
});

test("--stress=swap swaps, and repeats itself for a seed", () => {
    const calls = "for (let i = 0; i < 100; i++) (0, eval)(`[1, 2, 3].map((x) => x + ${i})`)";
    /** @param {number} seed */
    const trace = (seed) =>
        reheat(command(["--stress=swap", "--jit=trace=tiering", `--jit=seed=${seed}`], calls))
            .stderr.split("\n")
            .filter((line) => line.includes("load"));
    assert.ok(trace(1).filter((line) => line === "[reheat] unload baseline").length > 3);
    assert.deepEqual(trace(1), trace(1));
    assert.notDeepEqual(trace(1), trace(2));
});

test("the regexp tier works alone, and comes and goes in the middle of a replace", () => {
    const script = `
        const sets = [["regexp"], [], ["baseline", "regexp"], ["optimizing"]];
        const text = "item 12, ".repeat(2000);
        const expected = "item 24, ".repeat(2000);
        print(text.replace(/\\d+/g, (n) => 2 * n) === expected, spin(Date), jit.stats().hot_functions.length);
        for (let round = 0; round < 8; round++) {
            let seen = 0;
            const double = (n) => (seen++ === 1000 && jit.use(sets[round % 4]), 2 * n);
            if (text.replace(/\\d+/g, double) !== expected) print("wrong in round", round);
        }
        print(jit.stats().tiers.regexp.compiled >= 4, isMapped("reheat-regexp"));`;
    assert.equal(output(["--tiers=regexp"], script), "true interpreter 0\ntrue false\n");
});
