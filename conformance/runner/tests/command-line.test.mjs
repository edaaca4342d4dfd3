// Checks how tests are selected, and what a mistake in the command line says.
import assert from "node:assert/strict";
import test from "node:test";

import { reheat } from "../../suites/programs.mjs";
import { again, conform, makeCheckout, makeFolder } from "./made-up-suites.mjs";

// They all fail, so that the findings name the ones that ran.
const failingTests = Object.fromEntries(
    Array.from({ length: 40 }, (_, i) => [`${i % 2 ? "odd" : "even"}/${i}.js`, "throw 1"]),
);
const checkout = makeCheckout(failingTests);

/** @param {string[]} args */
const select = (...args) =>
    [...new Set(conform([...again, ...args]).findings.map(({ test }) => test))];

test("--filter and --exclude match plain text", () => {
    assert.deepEqual(select("--filter", "/3.", "--filter=/8.", checkout), [
        "test/even/8.js",
        "test/odd/3.js",
    ]);
    assert.deepEqual(select("--filter", "1.js", "--exclude", "/1", "--exclude", "/2", checkout), [
        "test/odd/31.js",
    ]);
});

test("a sample depends on the seed, and not on the checkout's place", () => {
    const sample = select("--sample=5", "--seed=7", checkout);
    assert.equal(sample.length, 5);
    assert.deepEqual(select("--sample=5", "--seed=7", makeCheckout(failingTests)), sample);
    assert.notDeepEqual(select("--sample=5", "--seed=8", checkout), sample);
    assert.equal(select("--sample=500", checkout).length, 40);
});

test("a test that two paths lead to runs once", () => {
    assert.equal(conform([...again, checkout, `${checkout}/test/odd`]).report.tests, 40);
});

test("the number of jobs does not change the findings", () => {
    const { findings } = conform([...again, "--jobs=1", checkout]);
    assert.deepEqual(conform([...again, "--jobs=5", checkout]).findings, findings);
});

test("--help lists the options and the default matrix", () => {
    const { status, stdout } = reheat(["conform", "--help"]);
    assert.equal(status, 0);
    assert.match(stdout, /--warm N[^]*deopt +--stress=eager,deopt/);
});

/** @type {[string[], string][]} The arguments, and what the message has to say. */
const mistakes = [
    [[], "name a test"],
    [["--frobnicate", checkout], "'--frobnicate'"],
    [[checkout, "--json"], "--json needs a value"],
    [["--bytecode=yes", checkout], "takes no value"],
    [["--jobs=0", checkout], "--jobs takes a whole number"],
    [["--warm=-1", checkout], "'-1'"],
    [["--timeout=nan", checkout], "'nan'"],
    [["absent"], "cannot read 'absent'"],
    [[makeFolder({ "lonely.js": "" })], "holds no test262 test"],
    [["--filter=.*", checkout], "leave none of the 40 tests"],
    [["--config=unheard-of", checkout], "'unheard-of'"],
    [["--config", "--tiers=none", checkout], "has no name"],
    [["--config=a=--std", checkout], "'--std' is not"],
    [["--config=a=--tiers", checkout], "--tiers needs a value"],
    [["--config=a=--tiers='none", checkout], "quote is not closed"],
    [["--config=a=--tiers=no-such-tier", checkout], "no-such-tier"],
    [[...again, ...again, checkout], "named 'again'"],
    [[...again, "--junit=absent/report.xml", checkout], "cannot write 'absent/report.xml'"],
];
for (const [args, culprit] of mistakes) {
    test(`refuses [${args}]`, () => {
        const { status, stdout, stderr } = reheat(["conform", ...args]);
        assert.deepEqual({ status, stdout }, { status: 2, stdout: "" }, stderr);
        assert.match(stderr, /^reheat conform: .+\n$/);
        assert.ok(stderr.includes(culprit), stderr);
    });
}
