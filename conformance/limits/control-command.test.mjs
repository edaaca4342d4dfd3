// Checks `reheat control` on hosts of our own, through sockets in the scratch folder.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";
import test from "node:test";

import { built, hotScript, outputOf, run } from "../dropin/hosts.mjs";
import { reheat, scratchDir } from "../suites/programs.mjs";

/** @param {string[]} args */
const control = (...args) => reheat(["control", ...args]);
/** @type {(folder: string) => any[]} */
const statsIn = (folder) => JSON.parse(outputOf(built("reheat"), ["control", folder, "stats"]));

/**
 * @param {import("node:test").TestContext} t
 * @param {string} program
 * @param {string[]} args
 * @param {string} folder
 */
function start(t, program, args, folder) {
    const env = { REHEAT_OPTIONS: `control=${folder}`, ASAN_OPTIONS: "detect_leaks=0" };
    const child = spawn(program, args, { cwd: scratchDir, env, stdio: ["pipe", "pipe", "inherit"] });
    t.after(() => child.kill("SIGKILL") && child.stdin.end());
    const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
    return { child, nextLine: async () => (await lines.next()).value };
}

/**
 * @param {import("node:test").TestContext} t
 * @param {string} folder
 */
async function startHost(t, folder) {
    const { child, nextLine } = start(t, built("tests/limits-controlled-host"), [], folder);
    const [master, worker] = (await nextLine()).split(" ").map(Number);
    /** @param {string} script */
    const evaluate = (script) => (child.stdin.write(`${script}\n`), nextLine());
    const stats = () => statsIn(folder).find(({ pid }) => pid === worker);
    return { child, master, worker, evaluate, stats };
}

test("idle runtimes have statistics, and swap before they next run script", async (t) => {
    const { master, worker, evaluate, stats } = await startHost(t, "idle");
    assert.equal(await evaluate(hotScript), "196418");
    assert.deepEqual(new Set(statsIn("idle").map(({ pid }) => pid)), new Set([master, worker]));
    const before = stats();
    assert.deepEqual(before.tiers_in_use, ["baseline", "optimizing", "regexp"]);
    assert.ok(before.tiers.optimizing.entered > 0 && before.format === 1);

    const { status, stdout } = control("idle", "use", "none");
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`^pid ${worker}: runtime 1: idle, and will swap`, "m"));
    assert.equal(stats().swap_is_pending, true);
    assert.equal(await evaluate("fib(20)"), "6765");
    const after = stats();
    assert.deepEqual([after.tiers_in_use, after.code_bytes, after.swaps], [[], 0, 1]);

    assert.equal(control("idle", "use", "baseline").status, 0);
    assert.equal(await evaluate("new"), "made");
    assert.equal(await evaluate(hotScript), "196418");
    const { runtime, tiers_in_use, tiers } = stats();
    assert.deepEqual([runtime, tiers_in_use, tiers.optimizing.compiled], [2, ["baseline"], 0]);
});

test("a runtime that is in a loop swaps at once", { timeout: 60_000 }, async (t) => {
    const script = `for (const tier of ["optimizing", "interpreter", "baseline"]) {
        while (jit.currentTier() !== tier) for (let i = 0; i < 1e4; i++);
        print(tier); std.out.flush();
    } std.in.getline()`;
    const { nextLine } = start(t, built("reheat"), ["--std", "--expose-jit", "-e", script], "busy");
    assert.equal(await nextLine(), "optimizing");
    assert.match(control("busy", "use", "none").stdout, /^pid \d+: runtime 1: (swapped|idle)/);
    assert.equal(await nextLine(), "interpreter");
    assert.equal(control("busy", "use", built("tiers/reheat-baseline.so")).status, 0);
    assert.equal(await nextLine(), "baseline");
});

test("a bad list, and a request that is malformed or cut short, change nothing", async (t) => {
    const { worker, evaluate, stats } = await startHost(t, "bad");
    /** @type {[string, RegExp][]} */
    const badLists = [
        ["nonesuch", /pid \d+: cannot load tier .*nonesuch/],
        ["baseline,", /empty name/],
        ["./absent.so", /absent\.so.*No such file/],
    ];
    for (const [list, message] of badLists) {
        const { status, stderr } = control("bad", "use", list);
        assert.notEqual(status, 0);
        assert.match(stderr, message);
    }
    for (const request of ["use none", "use \0", "use none,baseline\0", "\xff\0", "x".repeat(1e6)]) {
        const socket = net.connect(path.join(scratchDir, "bad", `${worker}.sock`));
        socket.on("error", () => {}).resume();
        socket.end(request);
        await new Promise((resolve) => socket.on("close", resolve));
    }
    assert.equal(await evaluate("1"), "1");
    assert.deepEqual([stats().swaps, stats().swap_is_pending], [0, false]);
});

test("what a dead process left behind is passed over", async (t) => {
    const script = "print('up'); std.out.flush(); std.in.getline()";
    const { child, nextLine } = start(t, built("reheat"), ["--std", "-e", script], "dead");
    await nextLine();
    child.kill("SIGKILL");
    await once(child, "exit");
    fs.writeFileSync(path.join(scratchDir, "dead", "notes.txt"), "");
    assert.deepEqual(statsIn("dead"), []);
    assert.deepEqual(fs.readdirSync(path.join(scratchDir, "dead")), ["notes.txt"]);
    const { status, stderr } = control("dead", "use", "none");
    assert.deepEqual([status, stderr], [1, "reheat: no process is listening in 'dead'\n"]);
});

test("a folder that others can write to is refused, and the host goes on", () => {
    const folder = path.join(scratchDir, "open");
    fs.mkdirSync(folder);
    fs.chmodSync(folder, 0o775);
    const refusal = /control folder '.*open' is refused: others can write to it \(mode 775\)/;
    const env = { REHEAT_OPTIONS: "control=open" };
    const { stdout, stderr } = run(built("tests/dropin-qjs"), ["-e", "print(1)"], env);
    assert.equal(stdout, "1\n");
    assert.match(stderr, refusal);
    assert.match(control("open", "stats").stderr, refusal);
    assert.deepEqual(fs.readdirSync(folder), []);
});

test("another user is turned away", { skip: process.getuid?.() !== 0 }, async (t) => {
    const { worker, stats } = await startHost(t, "owned");
    const socket = path.join(scratchDir, "owned", `${worker}.sock`);
    for (const file of [scratchDir, path.dirname(socket)]) fs.chmodSync(file, 0o755);
    fs.chmodSync(socket, 0o666);
    const client = `process.setuid(65534);
        net.connect(process.argv[1]).on("error", () => {}).pipe(process.stdout)`;
    assert.match(outputOf(process.execPath, ["-e", client, socket]), /only its own user or root/);
    assert.equal(stats().swap_is_pending, false);
});
