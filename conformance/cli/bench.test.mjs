// Checks `reheat bench`. Stand-in engines report fixed times, so no assertion depends on a clock.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import {
    assertSucceeded,
    buildDir,
    readJson,
    reheat,
    save,
    scratchDir,
} from "../suites/programs.mjs";

const hot = save("hot.js", "let s = 0; for (let i = 0; i < 5000; i++) s += i; console.log(s);");
const one = ["--runs=6", "--config", "a="];

/** @param {string[]} args */
const bench = (...args) => reheat(["bench", ...args], { env: { PATH: "" } });

/** @param {string} name */
const read = (name) => fs.readFileSync(path.join(scratchDir, name), "utf8");

/**
 * Flags that make each pass appear to take `ms`.
 * @param {string} name
 * @param {number} ms
 */
function withClock(name, ms) {
    const clock = `{ let t = 0; globalThis.performance = { now: () => (t += ${ms}) }; }`;
    return ["--config", `${name}=-I '${save(`clock ${ms}.js`, clock)}'`];
}

test("the default configurations are measured in full, with nothing on PATH", () => {
    const outcome = bench("--json", "all.json", "--html", "all.html", hot);
    assertSucceeded(outcome);
    assert.match(outcome.stderr, /hot\.js: first run 10\/10/);
    assert.match(outcome.stdout, /baseline +[\d.]+ ms \[[\d.]+, [\d.]+\]/);
    const report = readJson("all.json");
    assert.equal(report.format, 1);
    const { results } = report.scripts[0];
    assert.deepEqual(
        results.map((/** @type {any} */ { name }) => name),
        ["none", "baseline", "default"],
    );
    for (const { first_run_ms, steady_ms, warm_up_ms, peak_memory_bytes } of results) {
        for (const { low, median, high } of [first_run_ms, steady_ms]) {
            assert.ok(low > 0 && low <= median && median <= high);
        }
        assert.ok(warm_up_ms.length >= 2 && peak_memory_bytes > 2 ** 20);
    }
    assert.deepEqual([results[0].compile_ms, results[0].code_bytes], [0, 0]);
    assert.ok(results[1].compile_ms > 0 && results[1].code_bytes > 0);
    assert.equal(read("all.html").match(/<polyline/g)?.length, 3);
    assert.doesNotMatch(read("all.html"), /<script|src=|href=|NaN|undefined/);
});

test("a verdict needs a clear difference", () => {
    const clocks = [
        withClock("base", 10),
        withClock("same", 10.1),
        withClock("quick", 2),
        withClock("slow", 30),
    ];
    const { stdout } = bench("--runs", "6", ...clocks.flat(), hot);
    assert.match(stdout, /same .* 10\.1 ms \[10\.1, 10\.1\] +no clear difference\n/);
    assert.match(stdout, /quick .* 5\.00x faster\n/);
    assert.match(stdout, /slow .* 3\.00x slower\n/);
});

test("runs are interleaved, each in its own process", () => {
    const engine = save("log.sh", 'echo "$1" >> order; echo 1');
    const engines = ["x", "y"].flatMap((name) => ["--engine", `${name}=/bin/sh ${engine} ${name}`]);
    const script = save("one.js", "console.log(1)");
    // The stand-ins cannot repeat a script, which is a difference in output.
    assert.match(bench(...one, ...engines, script).stderr, /when it is repeated/);
    assert.match(read("order").replaceAll("\n", ""), /^xyxyxyyxxyxyyx/);
});

test("another engine is compared, on a module with imports", () => {
    save("lib/two.mjs", "export const two = 2;");
    const main = save(
        "lib/main.mjs",
        'import { two } from "./two.mjs";\nexport const x = await two;\nconsole.log(x);',
    );
    const engine = `stock="${path.join(buildDir, "qjs-stock")}"`;
    assertSucceeded(bench(...one, "--engine", engine, "--json=engine.json", main));
    const [, stock] = readJson("engine.json").scripts[0].results;
    assert.deepEqual([stock.name, stock.compile_ms, stock.note], ["stock", null, null]);
    assert.ok(stock.against_base.steady.ratio > 0);
});

test("any engine can be the base, and one with Reheat in it reports its compilations", () => {
    const engines = [`stock="${path.join(buildDir, "qjs-stock")}"`, `host="${buildDir}/reheat"`];
    const flags = engines.flatMap((engine) => ["--engine", engine]);
    const outcome = bench(...one, ...flags, "--base=stock", "--json=base.json", hot);
    assertSucceeded(outcome);
    assert.match(outcome.stdout, /processor \[95% CI\] +vs stock +compile time/);
    const [stock, config, host] = readJson("base.json").scripts[0].results;
    assert.deepEqual([stock.name, config.name, host.name], ["stock", "a", "host"]);
    assert.deepEqual([stock.against_base, stock.code_bytes], [null, null]);
    assert.ok(host.compile_ms > 0 && host.code_bytes > 0);
    const ratio = stock.processor_ms.median / host.processor_ms.median;
    assert.equal(host.against_base.processor.ratio, ratio);
});

test("time spent asleep is not processor time", () => {
    const script = save("sleeps.js", 'globalThis.nap ??= import("qjs:os").then((os) => os.sleep(150))');
    assertSucceeded(bench(...one, "--json=sleeps.json", script));
    const [{ first_run_ms, processor_ms }] = readJson("sleeps.json").scripts[0].results;
    assert.ok(processor_ms.median < first_run_ms.median - 100);
});

test("different output is refused, and the other scripts are still timed", () => {
    const script = save("differs.js", "console.log('é'); console.log(typeof jit)");
    const { status, stdout, stderr } = bench(...one, "--config=b=--expose-jit", script, hot);
    assert.equal(status, 1);
    assert.match(stderr, /differs\.js: the output differs between 'a' and 'b'/);
    assert.match(stderr, /line 2 under 'b': "object"/);
    assert.doesNotMatch(stdout, /differs\.js/);
    assert.match(stdout, /hot\.js/);
    assert.match(bench(...one, save("random.js", "print(Math.random())")).stderr, /its next run/);
});

test("a failing script or engine is named with its cause", () => {
    const thrown = bench(...one, save("throws.js", "throw new Error('boom')"));
    assert.equal(thrown.status, 1);
    assert.match(thrown.stderr, /throws\.js failed under 'a' with exit status 1\n {2}Error: boom/);
    assert.match(bench(...one, "--engine=e=absent", hot).stderr, /cannot start 'absent'/);
});

test("a script that cannot be repeated has a first run only", () => {
    const script = save("counts.js", "print(globalThis.n = (globalThis.n ?? 0) + 1)");
    const outcome = bench(...one, "--html=counts.html", script);
    assertSucceeded(outcome);
    assert.match(outcome.stdout, /No steady time for a: the script prints something else/);
});

test("a saved run is compared, unless its output differs", () => {
    const script = save("saved.js", "print(1)");
    assertSucceeded(bench("--runs=6", ...withClock("a", 8), "--json=saved.json", script));
    const again = ["--runs=6", ...withClock("a", 2), "--compare=saved.json", script];
    assert.match(bench(...again).stdout, /steady vs saved\n {2}a .* 4\.00x faster\n/);
    save("saved.json", `\ufeff${read("saved.json").replaceAll("\n", "\r\n")}`);
    assert.match(bench(...again).stdout, /steady vs saved\n {2}a .* 4\.00x faster\n/);
    save(script, "print(2)");
    const { status, stderr } = bench(...again);
    assert.equal(status, 1);
    assert.match(stderr, /differs from the saved run/);
});

test("names stay text", () => {
    const script = save("<img src=x> $(id).js", "");
    const outcome = bench("--runs=6", "--config", "<script>\x1b=", "--html=names.html", script);
    assertSucceeded(outcome);
    assert.ok(!outcome.stdout.includes("\x1b"));
    assert.doesNotMatch(read("names.html"), /<script|<img/);
    assert.match(read("names.html"), /&#60;img src=x&#62; \$\(id\)\.js/);
});

test("a mistake on the command line is named before anything runs", () => {
    /** @type {[string[], RegExp][]} */
    const mistakes = [
        [[], /at least one script/],
        [["absent.js"], /cannot read 'absent\.js'/],
        [["."], /is a folder/],
        [["--fast", hot], /unknown option '--fast'/],
        [[hot, "--json"], /'--json' needs a value/],
        [["--config", "--tiers=none", hot], /NAME=FLAGS/],
        [["--engine", "e=", hot], /NAME=COMMAND/],
        [["--engine", "e='x", hot], /quote is not closed/],
        [["--engine", "none=x", hot], /'none' is used twice/],
        [["--base=node", hot], /one of the names none, baseline, default, not 'node'/],
        [["--runs=2", hot], /from 6 up/],
        [["--html=absent/x.html", hot], /cannot write 'absent\/x\.html'/],
        [["--json", hot, hot], /would be overwritten/],
        [["--compare", hot, hot], /does not hold results/],
        [["--compare", save("next.json", '{"format": 2}'), hot], /has format 2/],
    ];
    for (const [args, message] of mistakes) {
        const { status, stderr } = bench(...args);
        assert.equal(status, 2, stderr);
        assert.match(stderr, /^reheat bench: .*\n$/);
        assert.match(stderr, message);
    }
});
