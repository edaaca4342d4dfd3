// Checks cpu-prof: the file's form, and that time goes to the function that took it.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { built, hotScript, outputOf, run } from "../dropin/hosts.mjs";
import { readJson, reheat, scratchDir } from "../suites/programs.mjs";
import { scriptPath } from "./support/configurations.mjs";

/**
 * @typedef {{ functionName: string, url: string, lineNumber: number }} CallFrame
 * @typedef {{ id: number, children: number[], hitCount: number, callFrame: CallFrame }} Node
 * @type {(file: string) => {
 *     nodes: Node[], samples: number[], timeDeltas: number[], startTime: number, endTime: number }}
 */
const readProfile = readJson;

/**
 * Checks the form, and returns the share of the time that each stack took, as "outer > inner".
 * @param {string} file
 * @returns {(ending: string) => number}
 */
function sharesIn(file) {
    const { nodes, samples, timeDeltas, startTime, endTime } = readProfile(file);
    assert.equal(nodes[0].callFrame.functionName, "(root)");
    assert.equal(samples.length, timeDeltas.length);
    const stacks = new Map([[nodes[0].id, ""]]);
    for (const { id, children, hitCount } of nodes) {
        assert.equal(hitCount, samples.filter((sample) => sample === id).length);
        for (const child of children) {
            stacks.set(child, `${stacks.get(id)} > ${nodes[child - 1].callFrame.functionName}`);
        }
    }
    assert.equal(stacks.size, nodes.length);
    return (ending) => {
        const deltas = timeDeltas.filter((_, i) => stacks.get(samples[i])?.endsWith(` > ${ending}`));
        return deltas.reduce((sum, delta) => sum + delta, 0) / (endTime - startTime);
    };
}

const program = ["--std", "--expose-jit", "-C", scriptPath("profiled.js")];

for (const [tiers, expected] of [
    ["none", "interpreter false\n"],
    ["baseline", "baseline false\n"],
    ["baseline,optimizing", "optimizing true\n"],
]) {
    test(`time goes to inlined functions and builtins, with the tiers ${tiers}`, () => {
        const flags = [`--tiers=${tiers}`, "--stats", "--jit=cpu-prof=run.cpuprofile"];
        const { stdout, stderr } = reheat([...flags, ...program]);
        assert.equal(stdout, expected);
        const share = sharesIn("run.cpuprofile");
        assert.ok(share("outer > middle > mix") + share("outer > middle > mix > imul") > 0.2, stderr);
        assert.ok(share("repeatFor > search > toUpperCase") > 0.2, stderr);
        const frames = readProfile("run.cpuprofile").nodes.map((node) => node.callFrame);
        const mix = frames.find((frame) => frame.functionName === "mix");
        assert.deepEqual([mix?.url, mix?.lineNumber], [scriptPath("profiled.js"), 1]);
        const [, table] = stderr.split("functions by processor time:\n");
        assert.match(table.split("\n").slice(1, 4).join("\n"), /\d {2}toUpperCase$/m);
    });
}

test("a host that exits in mid-script writes its profile, and a name stays text", () => {
    const script = `({ ['"\\n\\u001b']() { ${hotScript}; fib(31); } })['"\\n\\u001b'](); std.exit(3)`;
    const env = { REHEAT_OPTIONS: "cpu-prof=host.cpuprofile" };
    assert.equal(run(built("tests/dropin-qjs"), ["--std", "-e", script], env).status, 3);
    assert.ok(sharesIn("host.cpuprofile")("fib") > 0);
    const names = readProfile("host.cpuprofile").nodes.map((node) => node.callFrame.functionName);
    assert.ok(names.includes('"\n\u001b'));
});

test("a worker writes a profile of its own", () => {
    fs.writeFileSync(
        `${scratchDir}/worker.mjs`,
        `import * as os from "qjs:os"; ${hotScript}; fib(31); os.Worker.parent.postMessage(0);`,
    );
    const script = "const w = new os.Worker('./worker.mjs'); w.onmessage = () => std.exit(0)";
    outputOf(built("reheat"), ["--jit=cpu-prof=main.cpuprofile", "--std", "-m", "-e", script]);
    const files = fs.readdirSync(scratchDir).filter((name) => name.startsWith("main.cpuprofile."));
    assert.equal(files.length, 1);
    assert.ok(sharesIn(files[0])("fib") > 0);
});

test("a file that cannot be written is refused before the script runs", () => {
    const { status, stdout, stderr } = reheat(["--jit=cpu-prof=missing/x", "-e", "print(1)"]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /cannot write the profile to 'missing\/x': No such file/);
});
