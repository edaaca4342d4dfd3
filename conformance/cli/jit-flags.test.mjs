// Checks how the JIT is configured, and what a mistake in the configuration says.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { assertSucceeded, buildDir, reheat, save } from "../suites/programs.mjs";

const showTiers = ["--expose-jit", "-e", "print(jit.tiers())"];
const baselineModule = path.join(buildDir, "tiers/reheat-baseline.so");

/**
 * @param {string[]} flags
 * @param {string} culprit What the message has to name.
 * @param {Record<string, string>} env
 */
function assertRefused(flags, culprit, env = {}) {
    const { status, stdout, stderr } = reheat([...flags, "-e", "print('ran')"], { env });
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" }, stderr);
    assert.match(stderr, /^reheat: .+\n$/);
    assert.ok(stderr.includes(culprit), stderr);
}

test("jit is defined only on request", () => {
    assert.equal(reheat(["-e", "print(typeof jit)"]).stdout, "undefined\n");
    assert.equal(reheat(["--expose-jit", "-e", "print(typeof jit)"]).stdout, "object\n");
});

test("the default tiers", () => {
    assert.equal(reheat(showTiers).stdout, "baseline,optimizing,regexp\n");
});

test("--tiers takes its value either way", () => {
    assert.equal(reheat(["--tiers=baseline", ...showTiers]).stdout, "baseline\n");
    assert.equal(reheat(["--tiers", "optimizing", ...showTiers]).stdout, "optimizing\n");
    assert.equal(reheat(["--tiers", "none", ...showTiers]).stdout, "\n");
});

test("a tier loads from a path", () => {
    const copy = save("mes tiers/copié.so", fs.readFileSync(baselineModule));
    assert.equal(reheat([`--tiers=${copy}`, ...showTiers]).stdout, "baseline\n");
});

test("REHEAT_TIERS applies, and --tiers wins", () => {
    const env = { REHEAT_TIERS: "baseline" };
    assert.equal(reheat(showTiers, { env }).stdout, "baseline\n");
    assert.equal(reheat(["--tiers=optimizing", ...showTiers], { env }).stdout, "optimizing\n");
});

test("--jit and --stress take their values either way", () => {
    assertSucceeded(reheat(["--jit", "baseline.threshold=5", "--stress", "eager", "-e", "0"]));
    assertSucceeded(reheat(["--jit=baseline.threshold=5", "--stress=eager,osr", "-e", "0"]));
});

/**
 * The kinds of line that are traced for a program that compiles and deoptimizes.
 * @param {string[]} settings
 * @param {string} inherited
 */
function tracesWith(settings, inherited = "") {
    const program = `const add = (a, b) => a + b;
        for (let i = 0; i < 100; i++) add(i, 1);
        jit.compile(add, "optimizing");
        add("a", {});`;
    const flags = settings.flatMap((setting) => ["--jit", setting]);
    const env = { REHEAT_OPTIONS: inherited };
    const outcome = reheat([...flags, "--expose-jit", "-e", program], { env });
    assertSucceeded(outcome);
    return ["compile", "exit"].filter((word) => outcome.stderr.includes(`[reheat] ${word}`));
}

test("modes add up, and none clears them", () => {
    assert.deepEqual(tracesWith(["trace=tiering", "trace=deopt"]), ["compile", "exit"]);
    assert.deepEqual(tracesWith(["trace=tiering", "trace=none"]), []);
});

test("modes from flags replace those of REHEAT_OPTIONS", () => {
    assert.deepEqual(tracesWith(["seed=1"], "trace=tiering"), ["compile"]);
    assert.deepEqual(tracesWith(["trace=deopt"], "trace=tiering"), ["exit"]);
    assert.deepEqual(tracesWith(["trace=deopt", "trace=tiering"], "trace=deopt"), ["compile", "exit"]);
});

test("every default that `reheat tiers` lists can be set", () => {
    const defaults = Array.from(reheat(["tiers"]).stdout.matchAll(/\w+\.[\w-]+=\w+$/gm), String);
    assert.ok(defaults.includes("baseline.compile-limit=none"));
    const flags = ["baseline.compile-limit=0", ...defaults].flatMap((each) => ["--jit", each]);
    const program = "print((() => jit.currentTier())())";
    const outcome = reheat([...flags, "--stress=eager", "--expose-jit", "-e", program]);
    assertSucceeded(outcome);
    assert.notEqual(outcome.stdout, "interpreter\n");
});

test("a worker has the same tiers", () => {
    save("worker.mjs", "import { Worker } from 'qjs:os'; Worker.parent.postMessage(jit.tiers())");
    const main = save(
        "main.mjs",
        `import { Worker } from "qjs:os";
        const worker = new Worker("./worker.mjs");
        worker.onmessage = ({ data }) => {
            print(data);
            worker.onmessage = null;
        };`,
    );
    // Nothing joins a worker, so it may still be freeing its runtime when the process ends.
    const env = { ASAN_OPTIONS: "detect_leaks=0" };
    const outcome = reheat(["--tiers=baseline", "--expose-jit", main], { env });
    assert.deepEqual(outcome, { status: 0, stdout: "baseline\n", stderr: "" });
});

test("an unknown tier", () => assertRefused(["--tiers=nosuch"], "nosuch"));
test("a missing tier file", () => assertRefused(["--tiers=./absent.so"], "absent.so"));
test("a bad REHEAT_TIERS", () => assertRefused([], "nosuch", { REHEAT_TIERS: "nosuch" }));

test("a text file as a tier", () => {
    assertRefused([`--tiers=./${save("notes.so", "not a library\n".repeat(20))}`], "notes.so");
});

test("a library that is no tier", () => {
    assertRefused([`--tiers=${path.join(buildDir, "tests/native-module.so")}`], "native-module.so");
});

// The cuts fall before, in and after the headers. dlopen alone would die of SIGBUS on the last.
for (const length of [0, 32, 200, 5000]) {
    test(`a tier cut to ${length} bytes`, () => {
        const file = save(`cut-${length}.so`, fs.readFileSync(baselineModule).subarray(0, length));
        assertRefused([`--tiers=./${file}`], file);
    });
}

test("an unknown option", () => assertRefused(["--jit", "no-such-key=1"], "no-such-key"));
test("an unknown option of a tier", () => assertRefused(["--jit", "baseline.x=1"], "baseline.x"));
test("an unknown stress mode", () => assertRefused(["--stress=gentle"], "gentle"));
test("a bad REHEAT_OPTIONS", () => assertRefused([], "colour", { REHEAT_OPTIONS: "colour=on" }));
test("a value for a flag that takes none", () => assertRefused(["--stats=yes"], "--stats"));

test("a JIT flag without its value", () => {
    assert.deepEqual(reheat(["--tiers"]), {
        status: 2,
        stdout: "",
        stderr: "reheat: option '--tiers' needs a value\n",
    });
});
