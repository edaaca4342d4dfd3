// How a program starts, reads its input and ends.
import assert from "node:assert/strict";
import { builtinModules } from "node:module";
import plainTest from "node:test";

import { readJson, reheat, save, stock } from "../suites/programs.mjs";
import { assertSameAsNode, node, test } from "./compare.mjs";

const onExit = 'process.on("exit", (code) => console.log("exit", code));';

/** @type {[string, number | string, string][]} The file, its exit status and its source. */
const endings = [
    ["code.js", 3, `${onExit} process.exitCode = 3; setTimeout(() => console.log("late"), 2);`],
    ["exit.js", 4, `${onExit} try { process.exit(4); } finally { console.log("no"); }`],
    [
        "change.js",
        9,
        'process.on("exit", () => { process.exitCode = 9; setTimeout(console.log); });',
    ],
    ["throw.js", 1, `${onExit} setTimeout(() => console.log("no"), 5); throw new Error("boom");`],
    ["timer.js", 1, 'setTimeout(() => { throw null; }); setTimeout(() => console.log("no"), 50);'],
    ["microtask.js", 1, 'queueMicrotask(() => { throw new Error("boom"); });'],
    ["reject.js", 1, `${onExit} Promise.reject(new Error("boom"));`],
    [
        "late-catch.js",
        0,
        "const p = Promise.reject(1); process.nextTick(() => p.catch(console.log));",
    ],
    [
        "caught.js",
        0,
        `process.on("uncaughtException", (e, origin) => console.log(e.code, origin));
        setTimeout(() => console.log("alive"), 2); Promise.reject(1); throw { code: "mine" };`,
    ],
    ["listener.js", 7, 'process.on("uncaughtException", () => { throw 1; }); throw 2;'],
    [
        "rejection.js",
        0,
        `process.on("unhandledRejection", (r, p) => console.log(r, p));
        (async () => { throw 5; })();`,
    ],
    [
        "before.js",
        0,
        `let n = 2;
        process.on("beforeExit", () => n-- && setTimeout(() => console.log(n)));`,
    ],
    ["unref.js", 0, 'setInterval(() => console.log("no"), 60000).unref(); console.log("done");'],
    ["syntax.js", 1, 'console.log("no"); let let = ;'],
    ["throw.mjs", 1, `${onExit} await 1; throw new Error("boom");`],
    [
        "caught.mjs",
        0,
        'process.on("uncaughtException", (e) => console.log(e.message)); throw Error("m");',
    ],
    ["unsettled.mjs", 13, "await new Promise(() => {});"],
    ["link.mjs", 1, 'import { absent } from "node:path"; console.log("no");'],
    [
        "signal.js",
        0,
        `const timer = setInterval(() => {}, 60000);
        process.once("SIGUSR2", (name) => { console.log(name); clearInterval(timer); });
        process.kill(process.pid, "SIGUSR2");`,
    ],
    [
        "recursion.js",
        0,
        `const depth = (n) => (n ? depth(n - 1) + 1 : 0); console.log(depth(9000));
        try { depth(-1); } catch (e) { console.log(e.name, e.message); }`,
    ],
];
for (const [name, status, source] of endings) {
    test(`${name} ends with ${status}`, () => {
        assert.equal(assertSameAsNode([save(name, source)]).actual.status, status);
    });
}

const input = `${"héllo 🔥\r\n".repeat(20000)}last`;
const readers = {
    "events.js": `let all = ""; process.stdin.setEncoding("utf8").on("data", (text) => (all += text));
        process.stdin.on("end", () => console.log(all.length, all.includes("\\ufffd")));`,
    "readable.js": `let size = 0; process.stdin.on("end", () => console.log(size)).on("readable", () => {
        for (let chunk; (chunk = process.stdin.read()); ) size += chunk.length; });`,
    "iterate.mjs":
        "let n = 0; for await (const chunk of process.stdin) n += chunk.length; console.log(n);",
    "pipe.js": "process.stdin.pipe(process.stdout);",
    "whole.js": 'console.log(require("fs").readFileSync(0, "utf8").length, process.stdin.isTTY);',
    "lines.mjs": `import readline from "node:readline"; const seen = new Set();
        for await (const line of readline.createInterface({ input: process.stdin, crlfDelay: Infinity }))
            seen.add(line);
        console.log(seen);`,
};
for (const [name, source] of Object.entries(readers)) {
    test(`${name} reads standard input`, () => {
        assert.notEqual(assertSameAsNode([save(name, source)], { input }).actual.stdout, "");
        assertSameAsNode([name]);
    });
}

test("arguments after the file belong to the program", () => {
    save(
        "args.js",
        "#!/usr/bin/env node\nconsole.log(process.argv.slice(1), require.main === module);",
    );
    assertSameAsNode(["args", "--stats", "", "é"]);
});

plainTest("an uncaught error shows its name, message, place and code", () => {
    const { stderr } = reheat([
        "run",
        save("missing.js", '\nrequire("fs").readFileSync("absent");'),
    ]);
    assert.match(
        stderr,
        /^Error: ENOENT: .* open 'absent'\n {4}at .*missing\.js:2:[^]*code: 'ENOENT'/,
    );
    assert.equal(
        reheat(["run", save("once.mjs", 'throw Error("boom")')]).stderr.match(/boom/g)?.length,
        1,
    );
});

plainTest("a function that we lack is named, with the page to read", () => {
    for (const file of [
        save("lack.js", 'require("http").createServer()'),
        save("lack.mjs", 'import { createServer } from "node:http"; createServer();'),
    ]) {
        const { status, stderr } = reheat(["run", file]);
        assert.equal(status, 1);
        assert.match(stderr, /http\.createServer.*docs\/node\.md/);
    }
});

test("every module of Node's loads", () => {
    const names = builtinModules.filter((name) => !/^_(http|tls|stream_wrap)/.test(name));
    const source = `for (const name of ${JSON.stringify(names)})
        console.log(name, typeof (await import(name)).default);`;
    assertSameAsNode([save("all.mjs", source)]);
});

test("node:test fails the process only if a test fails", () => {
    const start = `const { describe, it, beforeEach } = require("node:test"); let n = 0;
        describe("suite", () => { beforeEach(() => n++); it("a", async () => {}); it.skip("b", () => 1n + 1);`;
    const endings = {
        'it("c", (t, done) => setImmediate(done, n !== 2));': 0,
        'it("c", async (t) => t.test("inner", () => 1n + 1));': 1,
        'it("c", () => new Promise(() => {}));': 1,
    };
    for (const [ending, status] of Object.entries(endings)) {
        const file = save("unit.js", `${start} ${ending} });`);
        assert.deepEqual([node([file]).status, reheat(["run", file]).status], [status, status]);
    }
});

plainTest("a plain run adds a hint to qjs's error", () => {
    const file = save("plain.js", 'print(typeof process, typeof Buffer); require("fs");');
    const [actual, expected] = [reheat([file]), stock([file])];
    assert.deepEqual([actual.status, actual.stdout], [expected.status, expected.stdout]);
    assert.ok(actual.stderr.startsWith(expected.stderr));
    assert.match(actual.stderr.slice(expected.stderr.length), /^reheat: .*'reheat run FILE'\n$/);
});

plainTest("start-up is too short to wake a tier", () => {
    const file = save("hello.js", 'console.log("hello", process.argv.length, require("fs").F_OK)');
    assert.equal(reheat(["run", "--stats-json=hello.json", file]).stdout, "hello 2 0\n");
    assert.equal(readJson("hello.json").code_bytes, 0);
});

plainTest("run takes the JIT's flags, and has the FFI", () => {
    const source = `const { dlopen } = require("reheat:ffi");
        const { fabs } = dlopen("libm.so.6", { fabs: { args: ["f64"], returns: "f64" } }).symbols;
        console.log(fabs(-2), jit.tiers());`;
    const outcome = reheat([
        "run",
        "--tiers=baseline",
        "--expose-jit",
        "--stats",
        save("ffi.js", source),
    ]);
    assert.equal(outcome.stdout, "2 [ 'baseline' ]\n");
    assert.match(outcome.stderr, /baseline/);
    assert.match(reheat(["run"]).stderr, /needs a file/);
    assert.match(reheat(["run", "-e", "1"]).stderr, /'--eval' does not apply/);
    assert.match(reheat(["run", "absent.js"]).stderr, /Cannot find module '.*absent\.js'/);
});
