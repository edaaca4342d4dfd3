// Checks folders of x.js with x.out, and that a test which goes wrong costs only itself.
import assert from "node:assert/strict";
import test from "node:test";

import { reference } from "../../suites/programs.mjs";
import { again, conform, makeCheckout, makeFolder, summarize } from "./made-up-suites.mjs";

const good = { "z.js": "console.log('fine', 1)", "z.out": "fine 1\n" };

for (const mode of [[], ["--bytecode"]]) {
    test(`programs print what they print on qjs-reference with [${mode}]`, () => {
        const programs = {
            "script.js": "with ({ a: 1 }) print(a, typeof gc, scriptArgs.length)",
            "timers.js": "import * as os from 'qjs:os'; os.setTimeout(() => print(2), 0); print(1)",
            "exits.js": "import * as std from 'qjs:std'; std.puts('bye'); std.exit(0)",
            "sub/meta.mjs": "import { one } from '../lib.js'; print(await one, import.meta.main)",
        };
        const files = { ...programs, "lib.js": "export const one = 1" };
        const sources = makeFolder(files);
        const outputs = Object.keys(programs).map((name) => [
            name.replace(/\.m?js$/, ".out"),
            reference([`${sources}/${name}`]).stdout,
        ]);
        const folder = makeFolder({ ...files, ...Object.fromEntries(outputs) });
        const { status, findings, lastRow } = conform([...again, ...mode, folder]);
        assert.deepEqual(findings, []);
        assert.deepEqual([status, lastRow.passed], [0, outputs.length]);
    });
}

test("a program can import reheat:ffi", () => {
    const source = "import { dlopen } from 'reheat:ffi'; print(typeof dlopen)";
    const folder = makeFolder({ "a.mjs": source, "a.out": "function\n" });
    assert.equal(conform([...again, folder]).lastRow.passed, 1);
});

test("a program that could be either is a classic script", () => {
    const folder = makeFolder({ "a.js": "print(this === globalThis)", "a.out": "true\n" });
    assert.equal(conform([...again, folder]).lastRow.passed, 1);
});

test("output that differs from x.out is shown by line", () => {
    const folder = makeFolder({ "a.js": "print('same'); print('got')", "a.out": "same\nwanted\n" });
    const { status, stdout, lastRow } = conform([...again, folder]);
    assert.deepEqual([status, lastRow.wrong_output], [1, 1]);
    assert.match(stdout, /line 2 of the output differs\n +\.out file +wanted\n +this run +got\n/);
});

test("an uncaught error is shown with the output that it cut short", () => {
    const folder = makeFolder({ "a.js": "throw new Error('early')", "a.out": "done\n" });
    const { status, stdout } = conform([...again, folder]);
    assert.equal(status, 1);
    assert.match(stdout, /stderr +Error: early/);
});

test("a program that fails after printing its x.out is no difference", () => {
    const folder = makeFolder({
        "exits.js": "import * as std from 'qjs:std'; std.exit(3)",
        "exits.out": "",
        "throws.js": "throw new Error('late')",
        "throws.out": "",
        ...good,
    });
    const { status, findings, lastRow } = conform([...again, folder]);
    assert.deepEqual([status, lastRow.engine_fails], [0, 2]);
    assert.deepEqual(findings.map(({ detail }) => detail), ["exit status 3", "Error: late"]);
});

test("a named program without x.out is compared with the interpreter", () => {
    const { status, lastRow } = conform([...again, `${makeFolder({ "a.js": "print(1)" })}/a.js`]);
    assert.deepEqual([status, lastRow.passed], [0, 1]);
});

test("a result that varies in the interpreter is no difference", () => {
    const folder = makeFolder({ "a.js": "import * as os from 'qjs:os'; print(os.getpid())" });
    const { status, lastRow } = conform([...again, `${folder}/a.js`]);
    assert.deepEqual([status, lastRow.unchecked], [0, 1]);
});

/** @type {[string, string, string[], string, RegExp][]} */
const mishaps = [
    [
        "a crash",
        "import * as os from 'qjs:os'; os.kill(os.getpid(), os.SIGTERM)",
        [],
        "crashed",
        /^crashed: Terminated/,
    ],
    ["a hang", "for (;;);", ["--timeout=3"], "timed_out", /^timed out after 3 s/],
    ["endless output", "for (;;) print('x'.repeat(1e6))", [], "timed_out", /after printing 64 MiB/],
];
for (const [name, body, flags, verdict, detail] of mishaps) {
    test(`${name} costs one test`, () => {
        const folder = makeFolder({ "a.js": body, "a.out": "", ...good });
        const { status, findings, lastRow } = conform([...again, "--jobs=1", ...flags, folder]);
        assert.deepEqual(summarize(findings), [
            `${folder}/a.js interpreter ${verdict}`,
            `${folder}/a.js again unchecked`,
        ]);
        assert.match(findings[0].detail, detail);
        assert.deepEqual([status, lastRow.passed], [1, 1]);
    });
}

test("programs and test262 tests share a run", () => {
    const paths = [makeCheckout({ "a.js": "" }), makeFolder(good), makeCheckout({ "b.js": "" })];
    const { status, lastRow } = conform([...again, "--jobs=1", ...paths]);
    assert.deepEqual([status, lastRow.passed], [0, 5]);
});
