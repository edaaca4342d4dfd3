// Checks libqjs.so.0 from inside hosts that were written for the engine's own library.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { save, scratchDir, stock } from "../suites/programs.mjs";
import {
    built,
    busyTiers,
    hotResult,
    hotScript,
    outputOf,
    printHotResult,
    run,
    withStats,
} from "./hosts.mjs";

const qjs = built("tests/dropin-qjs");
const quietSuccess = { status: 0, stdout: hotResult, stderr: "" };

/** @param {string} library */
function exportsOf(library) {
    const flags = ["--dynamic", "--defined-only", "--format=just-symbols"];
    return outputOf("nm", [...flags, built(library)]).trim().split("\n").sort();
}

/**
 * The functions that a header declares, which start at the margin and end in a semicolon.
 * @param {string} header
 * @param {RegExp} prefix
 */
function declarationsIn(header, prefix) {
    const source = fs.readFileSync(header, "utf8").replace(/JS_PRINTF_FORMAT_ATTR\(.*?\)/g, "");
    const pattern = new RegExp(`^${prefix.source}[^(;]*?(\\w+)\\(`, "gm");
    return Array.from(source.matchAll(pattern), ([, name]) => name);
}

test("it exports the engine's public API and nothing else", () => {
    const declared = ["quickjs.h", "quickjs-libc.h"].flatMap((name) =>
        declarationsIn(built(`engine/stock/${name}`), /JS_(?:LIBC_)?EXTERN/),
    );
    const expected = [...new Set(declared)].sort();
    assert.equal(expected.length, 284);
    assert.deepEqual(exportsOf("libqjs.so.0"), expected);
    assert.deepEqual(
        exportsOf("libreheat.so.0").filter((name) => !name.startsWith("reheat_")),
        expected,
    );
});

test("it brings no library into the host but the C library", () => {
    const dynamicSection = outputOf("readelf", ["--dynamic", built("libqjs.so.0")]);
    assert.match(dynamicSection, /\(SONAME\).*\[libqjs\.so\.0\]/);
    for (const [, name] of dynamicSection.matchAll(/\(NEEDED\).*\[(.*)\]/g)) {
        assert.match(name, /^(ld-linux|lib(c|m|dl|pthread|asan|ubsan)\.so)/);
    }
});

test("it compiles hot code and prints nothing", () => {
    assert.deepEqual(run(qjs, printHotResult), quietSuccess);
    assert.deepEqual(run(qjs, printHotResult, withStats), quietSuccess);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
});

test("it adds no global", () => {
    const args = ["-e", "print(Reflect.ownKeys(globalThis).map(String))"];
    assert.deepEqual(run(qjs, args), stock(args));
});

test("REHEAT_TIERS chooses the tiers, or none", () => {
    for (const tier of ["baseline", "none"]) {
        const env = { ...withStats, REHEAT_TIERS: tier };
        assert.deepEqual(run(qjs, printHotResult, env), quietSuccess);
        assert.deepEqual(busyTiers(), tier === "none" ? [] : [tier]);
    }
});

test("a bad setting is named once, and the host goes on", () => {
    /** @type {[Record<string, string>, RegExp][]} */
    const cases = [
        [{ REHEAT_TIERS: "nonesuch" }, /cannot load tier .*nonesuch/],
        [{ REHEAT_OPTIONS: "code-limt=1M" }, /unknown option .code-limt/],
        [{ REHEAT_OPTIONS: "seed=many" }, /REHEAT_OPTIONS.*many/],
        [{ REHEAT_OPTIONS: "stats-json=missing/stats.json" }, /statistics to 'missing\/stats/],
    ];
    for (const [env, message] of cases) {
        const { status, stdout, stderr } = run(qjs, printHotResult, env);
        assert.deepEqual([status, stdout], [0, hotResult]);
        assert.match(stderr, message);
        assert.equal(stderr.trim().split("\n").length, 1);
    }
});

test("a copy without its tiers interprets, and explains only when asked for something", () => {
    const copy = save("alone/libqjs.so.0", fs.readFileSync(built("libqjs.so.0")));
    const env = { LD_LIBRARY_PATH: path.join(scratchDir, path.dirname(copy)) };
    assert.deepEqual(run(qjs, printHotResult, env), quietSuccess);
    assert.match(run(qjs, printHotResult, { ...env, ...withStats }).stderr, /cannot load tier/);
});

test("statistics are written when the host exits without freeing its runtime", () => {
    assert.equal(run(qjs, ["--std", "-e", `${hotScript}; std.exit(3)`], withStats).status, 3);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
});

test("statistics on standard output follow what the script printed", () => {
    const env = { REHEAT_OPTIONS: "stats-json=/dev/stdout" };
    outputOf("sh", ["-c", '"$@" > output.txt', "sh", qjs, ...printHotResult], env);
    const output = fs.readFileSync(path.join(scratchDir, "output.txt"), "utf8");
    assert.ok(output.startsWith(hotResult));
    assert.ok(JSON.parse(output.slice(hotResult.length)).tiers.baseline.compiled > 0);
});

test("a worker's runtime gets the JIT too", () => {
    save(
        "worker.mjs",
        `import * as os from "qjs:os";
        ${hotScript};
        os.Worker.parent.postMessage(0);`,
    );
    const main = save(
        "main.mjs",
        `import * as os from "qjs:os";
        const worker = new os.Worker("./worker.mjs");
        worker.onmessage = () => { worker.onmessage = null; };`,
    );
    const { status, stderr } = run(qjs, [main], { REHEAT_OPTIONS: "trace=tiering" });
    assert.equal(status, 0);
    assert.match(stderr, /compile optimizing .* fib /);
});

test("settings outlive a cleared environment, and an idle parent keeps workers' reports", () => {
    const env = { ...withStats, REHEAT_TIERS: "optimizing" };
    const outcome = run(built("tests/dropin-server"), [hotScript], env);
    assert.deepEqual(outcome, { ...quietSuccess, stdout: hotResult.repeat(3) });
    assert.deepEqual(busyTiers(), ["optimizing"]);
});

// Set-uid and set-gid are the same to the library. With the latter, root still reaches its files.
test("a privileged host ignores the environment", { skip: process.getuid?.() !== 0 }, (t) => {
    const otherGroup = 65534;
    const host = path.join(scratchDir, save("privileged", fs.readFileSync(qjs)));
    fs.chownSync(host, 0, otherGroup);
    fs.chmodSync(host, 0o2710);
    const printStatus = "print(std.open('/proc/self/status', 'r').readAsString())";
    const status = outputOf(host, ["--std", "-e", printStatus]);
    if (!new RegExp(`^Gid:\\s+\\d+\\s+${otherGroup}`, "m").test(status)) {
        t.skip("this file system ignores set-gid");
        return;
    }
    const env = { REHEAT_TIERS: "nonesuch", REHEAT_OPTIONS: "stats-json=privileged.json" };
    assert.deepEqual(run(host, printHotResult, env), quietSuccess);
    assert.ok(!fs.existsSync(path.join(scratchDir, "privileged.json")));
});
