// Checks that native unwinders cross compiled frames: libgcc's, gdb's, and perf's.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";

import { built, busyTiers, outputOf, run } from "../dropin/hosts.mjs";
import { isSanitized } from "./support/configurations.mjs";

const host = built("tests/limits-unwinding-host");
const heat = "for (let i = 0; i <= 20000; i++) outer(i, i === 20000)";
const scripts = {
    "a call": `function inner(i, last) { leave(last); return i; }
        function outer(i, last) { let a = i + 1, b = i * 2; return inner(a, last) + b; } ${heat}`,
    "a callback, a getter and a constructor": `class Thing { constructor(last) { leave(last); } }
        const holder = { get thing() { return new Thing(this.last); } };
        function outer(i, last) { holder.last = last; [2, 1].sort(() => holder.thing && 1); } ${heat}`,
    "an exit": `function inner(last) { if (last) leave(true); }
        function outer(i, last) { inner(last); return i; } ${heat}`,
    "a generator": `function* steps(last) { yield 1; leave(last); }
        function outer(i, last) { for (const step of steps(last)) i += step; } ${heat}`,
    "a finalizer": `function outer(i, last) { let kept = newMine(last); kept = i; } ${heat}`,
    "a pattern": `function outer(i, last) {
            arm(last);
            return /^(a+)+$/.test(last ? "a".repeat(50) + "b" : "aaa");
        } ${heat}`,
};
/** @type {Record<string, string>[]} */
const configurations = [
    {},
    { REHEAT_TIERS: "baseline" },
    { REHEAT_TIERS: "optimizing" },
    { REHEAT_OPTIONS: "stress=eager,deopt" },
    { REHEAT_OPTIONS: "perf-map=on" },
];

/**
 * Runs a program, and removes the perf map that it may have left.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} env
 */
function runTidily(program, args, env) {
    const outcome = run("sh", ["-c", 'echo $$; exec "$@"', "sh", program, ...args], env);
    const [, pid, stdout] = outcome.stdout.match(/^(\d+)\n([^]*)/) ?? [];
    fs.rmSync(`/tmp/perf-${pid}.map`, { force: true });
    return { ...outcome, stdout };
}

for (const [name, script] of Object.entries(scripts)) {
    test(`backtrace() and pthread_exit cross ${name}`, { skip: isSanitized }, () => {
        const expected = { status: 0, stdout: "traced\ncleaned up 10 20 30 40\n", stderr: "" };
        for (const env of configurations) {
            assert.deepEqual(runTidily(host, [script], env), expected, JSON.stringify(env));
        }
    });
}

/** @type {(program: string, ...args: string[]) => boolean} */
const works = (program, ...args) => !isSanitized && spawnSync(program, args).status === 0;

test("gdb crosses compiled frames", { skip: !works("gdb", "-batch", "-ex", "run", "true") }, () => {
    const commands = ["-nx", "-batch", "-ex", "break end_thread", "-ex", "run", "-ex", "bt"];
    const trace = outputOf("gdb", [...commands, "--args", host, scripts["a call"]]);
    assert.match(trace, /^#0 .*end_thread[^]* reheat_compiled_code [^]* JS_Eval[^]* run_thread/m);
});

const record = ["record", "-q", "-N", "-e", "cpu-clock:u", "-g"];

test("perf's stacks name each function", { skip: !works("perf", ...record, "-o", "/dev/null", "true") }, () => {
    const script = `function leaf(n) { let sum = 0; while (n--) sum ^= n; return sum; }
        function branch() { return leaf(1e4) + 1; }
        function trunk() { for (let i = 0; i < 2e3; i++) branch(); }
        trunk(); print(os.getpid())`;
    const flags = ["--std", "--jit=perf-map=on", "--jit=optimizing.inlining=off"];
    const command = [built("reheat"), ...flags, "--stats-json=stats.json", "-e", script];
    const pid = outputOf("perf", [...record, "-o", "perf.data", ...command]).trim();
    const report = outputOf("perf", ["script", "-i", "perf.data", "-F", "ip,sym", "--no-inline"]);
    fs.rmSync(`/tmp/perf-${pid}.map`);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
    const stacks = report.split("\n\n").filter((stack) => stack.includes("optimizing:leaf"));
    assert.ok(stacks.some((stack) => /:leaf [^]*:branch [^]*:trunk [^]* main$/m.test(stack)), report);
});
