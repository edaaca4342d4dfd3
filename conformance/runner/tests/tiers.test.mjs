// Checks that the runner catches a wrong tier, and that it reports what the real ones did.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { buildDir, save } from "../../suites/programs.mjs";
import { conform, makeCheckout, makeFolder, summarize, withMetadata } from "./made-up-suites.mjs";

const wrongModule = path.join(buildDir, "tests/wrong-tier.so");
const wrong = ["--config", `wrong=--tiers="${wrongModule}" --stress=eager`];

// wrong_tier.c gives 42 for seven parameters, crashes for eight and hangs for nine.
const declarations = `function seven(a, b, c, d, e, f, g) { return a }
    function eight(a, b, c, d, e, f, g, h) { return a }
    function nine(a, b, c, d, e, f, g, h, i) { return a }
    function last(fn) { let result; for (let i = 0; i < 5; i++) result = fn(1); return result }\n`;

/** @param {string} body */
const script = (body) => withMetadata("flags: [noStrict]", declarations + body);

test("a wrong result is told apart from the engine's own failure", () => {
    const checkout = makeCheckout({
        "changed.js": script("assert(last(seven) === 1, 'miscompiled')"),
        "fails-anyway.js": script("assert(false)"),
        "fails-otherwise.js": script("assert(false, last(seven))"),
        "prints-otherwise.js": script("print(last(seven))"),
        "untouched.js": script("assert(last((a) => a) === 1)"),
    });
    const { status, stdout, findings, lastRow } = conform([...wrong, checkout]);
    assert.equal(status, 1);
    assert.deepEqual(summarize(findings), [
        "test/changed.js wrong different",
        "test/fails-anyway.js interpreter engine_fails",
        "test/fails-otherwise.js interpreter engine_fails",
        "test/fails-otherwise.js wrong different",
        "test/prints-otherwise.js wrong different",
    ]);
    assert.match(stdout, /interpreter +passed\n +this run +Test262Error: miscompiled\n/);
    assert.deepEqual([lastRow.passed, lastRow.engine_fails], [1, 1]);
    const { compiled, declined, tests_entered } = lastRow.tiers.wrong;
    assert.ok(compiled >= 3 && declined > 0);
    assert.equal(tests_entered, 3);
});

test("a fault that a verifier finds is a problem, though the result is right", () => {
    const body = "function ten(a, b, c, d, e, f, g, h, i, j) { return a } print(last(ten))";
    const paths = [makeCheckout({ "a.js": script(body) }), save("ten.js", declarations + body)];
    for (const host of [[], ["--host", `"${path.join(buildDir, "reheat")}"`]]) {
        const { status, findings } = conform([...wrong, ...host, ...paths]);
        assert.equal(status, 1);
        assert.deepEqual(summarize(findings), ["test/a.js wrong crashed", "ten.js wrong crashed"]);
        assert.match(findings[0].detail, /^verifier: a made-up fault/);
    }
});

test("a wrong result is caught in a program, and in loaded bytecode", () => {
    const folder = makeFolder({ "a.js": `${declarations}print(last(seven))`, "a.out": "1\n" });
    for (const mode of [[], ["--bytecode"]]) {
        const { status, findings } = conform([...wrong, ...mode, folder]);
        assert.equal(status, 1);
        assert.deepEqual(summarize(findings), [`${folder}/a.js wrong different`]);
    }
});

test("the warm mode catches a result that is only wrong in a later round", () => {
    const checkout = makeCheckout({
        "a.js": script("if (globalThis.ranBefore) assert(last(seven) === 1); ranBefore = true"),
    });
    assert.equal(conform([...wrong, checkout]).status, 0);
    const { findings } = conform([...wrong, "--warm=2", checkout]);
    assert.deepEqual(summarize(findings), ["test/a.js wrong different"]);
    assert.match(findings[0].reproduce, / --warm 2 /);
});

test("code that crashes or hangs costs one run", () => {
    const checkout = makeCheckout({
        "a.js": script("last(eight)"),
        "b.js": script("last(nine)"),
        "c.js": script(""),
    });
    const { status, findings, lastRow } = conform([...wrong, "--jobs=1", "--timeout=3", checkout]);
    assert.deepEqual(summarize(findings), ["test/a.js wrong crashed", "test/b.js wrong timed_out"]);
    assert.deepEqual([status, lastRow.passed], [1, 1]);
});

test("the default matrix runs compiled code, and the warm mode speculative code", () => {
    // A literal would fold away, and leave nothing to guess.
    const checkout = makeCheckout({ "a.js": `assert(JSON.parse('{"x": 1}').x + 1 === 2)` });
    const { status, report } = conform(["--warm=6", checkout]);
    assert.equal(status, 0);
    const [, baseline, optimizing, , ...stressed] = report.configurations;
    assert.equal(baseline.tiers.baseline.tests_entered, 1);
    assert.equal(stressed.length, 3);
    for (const row of [optimizing, ...stressed]) {
        assert.equal(row.tiers.optimizing.tests_speculative, 1, row.name);
    }
    const cold = conform(["--config=eager", checkout]);
    assert.equal(cold.lastRow.tiers.optimizing.tests_speculative, 0);
});
