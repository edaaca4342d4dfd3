// Checks `reheat -c`, and reheat under the name qjs.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { run } from "../dropin/hosts.mjs";
import {
    assertSucceeded,
    buildDir,
    readJson,
    reheat,
    save,
    scratchDir,
    stock,
} from "../suites/programs.mjs";

/** @param {string} name */
const inScratch = (name) => path.join(scratchDir, name);

test("a standalone executable holds its imports and the JIT, and is given every argument", () => {
    save("src/lib/fib.js", "export function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) }");
    const main = save(
        "src/main.js",
        `\ufeffimport * as os from "qjs:os";\r\nimport { fib } from "./lib/fib.js";\r
        os.setTimeout(() => print(scriptArgs.slice(1).join(), import.meta.main), 0);\r
        print(await fib(25), /b+/.test("abc"));`,
    );
    const made = reheat(["-c", main, "-o", "program"]);
    assert.deepEqual(made, { status: 0, stdout: "", stderr: "" });
    fs.rmSync(inScratch("src"), { recursive: true });

    const env = { REHEAT_OPTIONS: "stats-json=stats.json regexp.threshold=1" };
    const outcome = run(inScratch("program"), ["bench", "--help"], env);
    assert.deepEqual(outcome, { status: 0, stdout: "75025 true\nbench,--help true\n", stderr: "" });
    const { tiers } = readJson("stats.json");
    assert.ok(tiers.baseline.entered > 0 && tiers.optimizing.compiled > 0);

    assertSucceeded(run(inScratch("program"), [], { ...env, REHEAT_TIERS: "baseline,regexp" }));
    assert.deepEqual(Object.keys(readJson("stats.json").tiers), ["baseline", "regexp"]);
});

test("a standalone executable reports an uncaught error", () => {
    const source = save("throws.js", "throw new Error('boom')");
    assertSucceeded(reheat(["-c", source, "-o", "throws", "--exe", path.join(buildDir, "reheat")]));
    const { status, stderr } = run(inScratch("throws"));
    assert.match(stderr, /^Error: boom\n.*throws\.js:1/);
    assert.equal(status, 1);
});

test("a mistake is named, and leaves the output as it was", () => {
    const good = save("good.js", "print(1)");
    const output = save("out/kept", "before");
    /** @type {[string[], RegExp][]} */
    const mistakes = [
        [["-c", good], /needs -o PROGRAM/],
        [["-o", output, good], /needs -c FILE/],
        [["-c", "absent.js", "-o", output], /cannot read 'absent\.js'/],
        [["-c", save("bad.js", "let 1"), "-o", output], /SyntaxError/],
        [["-c", save("needy.js", "import './absent.js'"), "-o", output], /absent\.js/],
        [["-c", good, "-o", good], /would be overwritten/],
        [["-c", good, "-o", "absent/program"], /cannot write 'absent\/program'/],
        [["-c", good, "-o", "out"], /not a regular file/],
        [["-c", good, "-o", output, "--exe", good], /--exe takes a copy of reheat/],
    ];
    for (const [args, message] of mistakes) {
        const { status, stderr } = reheat(args);
        assert.match(stderr, message);
        assert.equal(status, 1);
    }
    assert.deepEqual(fs.readdirSync(inScratch("out")), ["kept"]);
    assert.equal(fs.readFileSync(inScratch(output), "utf8"), "before");
    assert.equal(fs.readFileSync(inScratch(good), "utf8"), "print(1)");
});

test("a link named qjs passes for qjs, and keeps the JIT", () => {
    const qjs = inScratch("qjs");
    fs.symlinkSync(path.join(buildDir, "reheat"), qjs);
    assert.deepEqual(run(qjs, ["--version"]), stock(["--version"]));
    const opening = (/** @type {string} */ text) => text.split("\n").slice(0, 2);
    assert.deepEqual(opening(run(qjs, ["--help"]).stdout), opening(stock(["--help"]).stdout));

    const script = save("run", "let sum = 0; for (let i = 0; i < 1e4; i++) sum += i; print(sum)");
    const { stdout } = run(qjs, [script], { REHEAT_OPTIONS: "stats-json=link.json" });
    assert.equal(stdout, "49995000\n");
    assert.ok(readJson("link.json").tiers.baseline.entered > 0);
});
