// Checks the flags, globals and modules that reheat shares with qjs.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import {
    assertSameAsStock,
    assertSucceeded,
    buildDir,
    reheat,
    save,
    stock,
} from "../suites/programs.mjs";

const showKind = "print(this === undefined ? 'module' : 'script')";
const showArgs = save("args.js", "print(JSON.stringify(scriptArgs))");
const nativeModule = JSON.stringify(path.join(buildDir, "tests/native-module.so"));
const fillMemory = "try { for (const a = []; ; ) a.push(new ArrayBuffer(1e5)) } catch (e) { print(e) }";
const measureDepth = `let depth = 0; const down = () => { depth++; down() };
    try { down() } catch (e) { print(e.name, depth < 500) }`;
const listGlobals = `for (const key of Reflect.ownKeys(globalThis)) {
    const { writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(globalThis, key);
    print(String(key), writable, enumerable, configurable);
}`;

/** @type {[string, string[], string][]} */
const cases = [
    ["-e runs a module", ["-e", showKind], "module\n"],
    ["-C makes it a script", ["-C", "-e", showKind], "script\n"],
    ["the last of -C and -m wins", ["--script", "--module", `--eval=${showKind}`], "module\n"],
    ["a value may follow its letter", ["-eprint(1)"], "1\n"],
    ["sloppy code is a script", [save("sloppy.js", `with ({}) ${showKind}`)], "script\n"],
    ["an import makes a module", [save("imports.js", `import "qjs:os"; ${showKind}`)], "module\n"],
    [".mjs is a module", [save("kind.mjs", showKind)], "module\n"],
    ["flags after the file are the script's", [showArgs, "--stats", "x"], '["args.js","--stats","x"]\n'],
    ["-- ends the flags", ["--", save("-odd.js", "print(1)")], "1\n"],
    [
        "includes run first and in order",
        ["-I", save("a.js", "var s = 'a'"), "--include", save("b.js", "s += 'b'"), "-e", "print(s)"],
        "ab\n",
    ],
    [
        "--std defines the modules",
        ["--std", "-e", "print(typeof std.open, typeof os.now, typeof bjson.read)"],
        "function function function\n",
    ],
    ["import.meta is set", [save("meta.mjs", "print(import.meta.main)")], "true\n"],
    ["top-level await", ["-e", "print(await Promise.resolve(3))"], "3\n"],
    ["timers run", ["--std", "-e", "os.setTimeout(() => print(2), 0); print(1)"], "1\n2\n"],
    ["native modules load", ["-e", `import { answer } from ${nativeModule}; print(answer)`], "42\n"],
    ["-q runs nothing", ["-q", showArgs], ""],
    ["--memory-limit", ["--memory-limit", "4m", "-e", fillMemory], "InternalError: out of memory\n"],
    ["--stack-size counts KiB", ["--stack-size=32", "-e", measureDepth], "RangeError true\n"],
    ["a size that is no number", ["--stack-size=big", "-e", "print(1)"], "1\n"],
    ["a size with an unknown unit", ["--stack-size=1x", "-e", "print(1)"], "1\n"],
    ["a size with two units", ["--stack-size=1kb", "-e", "print(1)"], "1\n"],
    [
        "navigator and gc",
        ["-e", "print(navigator, navigator.userAgent, gc(), gc.length)"],
        "[object Navigator] quickjs-ng/0.17.0 undefined 0\n",
    ],
];
for (const [name, args, stdout] of cases) {
    test(name, () => {
        const outcome = assertSameAsStock(args);
        assertSucceeded(outcome);
        assert.equal(outcome.stdout, stdout);
    });
}

test("the globals have qjs's order and attributes", () => {
    assert.match(assertSameAsStock(["--std", "-e", listGlobals]).stdout, /^scriptArgs /m);
});

test("execArgv holds the whole command line", () => {
    const args = ["--tiers=none", "-e", "print(execArgv[0] === argv0, execArgv[1])"];
    assert.equal(reheat(args).stdout, "true --tiers=none\n");
});

test("letters combine", () => {
    assert.equal(reheat(["-Ce", showKind]).stdout, "script\n");
});

test("-d reports memory, and with -q start-up times", () => {
    assert.match(reheat(["-d", "-e", "0"]).stdout, /memory allocated/);
    assert.match(reheat(["-qd"]).stdout, /^Instantiation times \(ms\): [\d.]+ = /m);
});

test("-T traces allocations in qjs's format", () => {
    for (const program of [reheat, stock]) {
        const { stdout } = program(["-T", "-q"]);
        assert.match(stdout, /^A \d+ -> H[+-]\d{5,}\.\d+$/m);
        assert.match(stdout, /^F H[+-]\d{5,}\.\d+$/m);
    }
});

test("--help lists the flags of the engine and of the JIT", () => {
    const outcome = reheat(["--help"]);
    assertSucceeded(outcome);
    assert.match(outcome.stdout, /^usage: reheat[^]*--eval[^]*--tiers/);
});

test("--version names Reheat and the engine", () => {
    assert.match(reheat(["--version"]).stdout, /^reheat \d+\.\d+\.\d+ \(QuickJS-ng 0\.17\.0\)\n$/);
});

for (const flag of ["--no-such-flag", "--stat", "-Z", "-é", "--eval", "--include"]) {
    test(`${flag} alone is refused by name`, () => {
        const { status, stderr } = reheat([flag]);
        assert.equal(status, stock([flag]).status);
        assert.ok(stderr.startsWith("reheat: ") && stderr.includes(`'${flag}'`), stderr);
    });
}
