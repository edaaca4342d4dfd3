// Checks what the JIT tells of its work: statistics by place, traces, dumps and the perf map.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { assertSucceeded, buildDir, readJson, reheat, save } from "../suites/programs.mjs";

/** @typedef {Record<string, string | number>} Finding */

const program = save(
    "slow.js",
    `function add(a, b) {
        const twice = a + a;
        return twice - b.value;
    }
    function spin() {
        let sum = 0;
        for (let i = 0; i < 300000; i++) sum ^= i;
        return sum;
    }
    for (let i = 0; i < 3000; i++) Reflect.apply(add, null, [i, { value: 1 }]);
    add(1, { other: 0, value: 2 });
    spin();`,
);

/** @param {string[]} args */
function run(args) {
    const outcome = reheat(["--stats", "--stats-json=out.json", ...args]);
    assertSucceeded(outcome);
    return { ...outcome, stats: readJson("out.json") };
}

/** @type {(list: Finding[], name: string) => Finding} */
const about = (list, name) =>
    list.find((finding) => finding.function === name) ?? assert.fail(`nothing about ${name}`);

test("a deopt has its reason, file and line", () => {
    const { stats, stderr } = run([program]);
    const { file, line, tier, reason, count } = about(stats.deopt.sites, "add");
    assert.deepEqual([file, line, tier, count], [program, 3, "optimizing", 1]);
    assert.match(`${reason}`, /shape/);
    assert.match(stderr, /\ndeopts:\n(.*\n)* +1 +optimizing +add slow\.js:3:\d+ +.*shape/);
});

test("a deopt in an inlined builtin has the place of its call", () => {
    const script = `function total(list) {
        let sum = 0;
        list.forEach((x) => { sum += x; });
        return sum;
    }
    for (let i = 0; i < 3000; i++) Reflect.apply(total, null, [[1, 2, 3]]);
    total(Object.assign([1], { length: 3 }));`;
    const { sites } = run([save("builtin.js", script)]).stats.deopt;
    assert.equal(about(sites, "total").line, 3);
    assert.ok(sites.every((/** @type {Finding} */ site) => site.file === "builtin.js"));
});

test("a function that is refused is on top of the hot ones, with the reason", () => {
    const { stats, stderr } = run(["--jit=optimizing.osr=off", program]);
    const { work, ...top } = stats.hot_functions[0];
    assert.deepEqual(top, { function: "spin", file: program, line: 5, column: 5, tier: "baseline" });
    assert.ok(work > 290000 && work < 310000, `${work}`);
    assert.equal(about(stats.refusals, "spin").reason, "osr is off");
    assert.match(stderr, /\nhot functions.*\n +\d+ +baseline +spin slow\.js:5:5\n/);
    assert.match(stderr, /\nrefusals:\n(.*\n)* +1 +optimizing +spin slow\.js:5:5 +osr is off\n/);
    assert.equal(about(run([program]).stats.hot_functions, "spin").tier, "optimizing");
});

test("methods and arrow functions have their names", () => {
    const script = `
        class Point { constructor() { this.x = 1; } get size() { return 1; } move() {} }
        const shift = () => {};
        for (let i = 0; i < 100; i++) new Point().move(new Point().size, shift());`;
    /** @param {string[]} flags */
    const names = (...flags) =>
        run([...flags, "-e", script]).stats.hot_functions.map((/** @type {Finding} */ f) => f.function);
    for (const name of ["Point", "get size", "move", "shift"]) {
        assert.ok(names().includes(name), `${name} is in ${names()}`);
    }
    assert.deepEqual(names("--jit=filter=move"), ["move"]);
});

test("the lists are bounded, outlast their functions and keep what matters", () => {
    const script = `
        const make = (name, n) => (0, eval)("(function " + name + "() { for (let i = 0; i < " + n + "; i++); })");
        for (let i = 0; i < 600; i++) make("f" + i, i === 300 ? 1e6 : 12000)();
        gc();`;
    const { stats, stderr } = run(["--jit=optimizing.osr=off", "-e", script]);
    assert.equal(stats.hot_functions.length, 200);
    assert.equal(stats.hot_functions[0].function, "f300");
    assert.equal(stats.refusals.length, 200);
    let listed = 0;
    for (const { count } of stats.refusals) {
        listed += count;
    }
    assert.equal(listed + stats.refusals_unlisted, stats.tiers.optimizing.declined);
    assert.match(stderr, /--stats-json has 180 more/);
});

test("names stay text", () => {
    const name = JSON.stringify('a"\\\n\x1b[31m\u009bé😀\ud800');
    const script = `({ ${name}() {} })[${name}](); print(jit.stats().hot_functions.length > 0)`;
    const file = save('odd"\n\x1b.js', script);
    const flags = ["--expose-jit", "--stress=eager", "--jit=trace=tiering"];
    const { stats, stdout, stderr } = run([...flags, file]);
    assert.equal(stdout, "true\n");
    assert.equal(stats.hot_functions[0].file, file);
    assert.ok(!stderr.includes("\x1b") && !stderr.includes("\u009b"));
    const tier = path.join(buildDir, "tests/malformed-baseline-tier.so");
    const args = [`--tiers=${tier}`, "--stats", "--stats-json=out.json", ...flags, file];
    assert.ok(!reheat(args, { env: { TIER_FAULT: "\x1b\né😀" } }).stderr.includes("\x1b"));
    assert.equal(readJson("out.json").refusals[0].reason, "\x1b\né😀");
});

test("trace= logs compilations, exits and swaps", () => {
    const flags = ["--jit=trace=tiering,deopt", "--expose-jit", "-I", program];
    const { stderr } = reheat([...flags, "-e", "jit.use([]); jit.use(['baseline'])"]);
    assert.match(stderr, /^\[reheat\] compile baseline #\d+ add slow\.js:1 \(\d+ bytes\)$/m);
    assert.match(stderr, /^\[reheat\] compile optimizing #\d+ spin slow\.js:5 from instruction/m);
    assert.match(stderr, /^\[reheat\] exit from add slow\.js:1: .*shape.* in add slow\.js:3,/m);
    assert.match(stderr, /^\[reheat\] unload optimizing$/m);
    assert.match(stderr, /^\[reheat\] load baseline from \/.*\/reheat-baseline\.so$/m);
});

test("dump=ir,asm prints both, and only asm loads Capstone", () => {
    const check = "print(std.loadFile('/proc/self/maps').includes('capstone'))";
    const args = ["--std", "--jit=filter=add", "-I", program, "-e", check];
    const ir = reheat(["--jit=dump=ir", ...args]);
    assert.equal(ir.stdout, "false\n");
    assert.match(ir.stderr, /reason=shape/);
    assert.doesNotMatch(ir.stderr, /^entry:/m);

    const { stdout, stderr } = reheat(["--jit=dump=ir,asm", ...args]);
    assert.match(stderr, /compile baseline[^]*^entry:$[^]*reason=shape[^]*^entry:$/m);
    assert.match(stderr, /; helper \d+$/m);
    if (stdout === "true\n") {
        assert.match(stderr, /^ {2}0x[0-9a-f]+ {2}ret$/m);
    } else {
        assert.match(stderr, /warning: dump=asm prints only bytes, since Capstone/);
    }
});

test("the perf map names each piece of code at an address of its own", () => {
    const script = "jit.use([]); jit.use(['baseline']); spin(); print(os.getpid())";
    const flags = ["--jit=perf-map=on", "--std", "--expose-jit", "-I", program];
    const file = `/tmp/perf-${reheat([...flags, "-e", script]).stdout.trim()}.map`;
    const map = fs.readFileSync(file, "utf8");
    fs.rmSync(file);
    assert.match(map, /^[0-9a-f]+ [0-9a-f]+ optimizing:spin slow\.js:5$/m);
    assert.equal(map.match(/ baseline:spin /g)?.length, 2);
    let end = 0;
    for (const line of map.trim().split("\n")) {
        const [start, size] = line.split(" ").map((field) => parseInt(field, 16));
        assert.ok(start >= end, line);
        end = start + size;
    }
});
