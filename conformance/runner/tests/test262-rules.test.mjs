// Checks that each kind of test262 test passes when it should, and fails when it should.
import assert from "node:assert/strict";
import test from "node:test";

import { again, conform, makeCheckout, withMetadata } from "./made-up-suites.mjs";

const isStrict = "(function () { return !this })()";
const fixtures = {
    "one_FIXTURE.js": "export const one = 1;",
    "broken_FIXTURE.js": "export export;",
    "data_FIXTURE.json": '{"two": 2}',
};
/** @type {(phase: string, type: string) => string} */
const negative = (phase, type) => `negative:\n  phase: ${phase}\n  type: ${type}`;
const moduleFlag = "flags: [module]\n";
const unresolvable = moduleFlag + negative("resolution", "SyntaxError");

const talkToAgent = `
    $262.agent.start(\`$262.agent.receiveBroadcast((buffer, number) => {
        Atomics.store(new Int32Array(buffer), 0, 7);
        $262.agent.report(typeof number + number);
        $262.agent.leaving();
    })\`);
    const shared = new Int32Array(new SharedArrayBuffer(4));
    const before = $262.agent.monotonicNow();
    $262.agent.broadcast(shared.buffer, 5n);
    let report;
    while ((report = $262.agent.getReport()) === null) $262.agent.sleep(1);
    assert(report === "bigint5" && shared[0] === 7 && $262.agent.monotonicNow() >= before);`;
const abandonAgent = `
    $262.agent.start(\`$262.agent.report("waiting");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)\`);
    while ($262.agent.getReport() === null) $262.agent.sleep(1);
    throw "gave up";`;
const wait = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0)";

/** @type {[string, string, string, number][]} The name, front matter, body and number of runs. */
const passing = [
    ["both variants", "", "assert(true)", 2],
    ["onlyStrict", "flags: [onlyStrict]", `assert(${isStrict})`, 1],
    ["noStrict", "flags: [generated, noStrict]", `assert(!${isStrict})`, 1],
    ["raw", "flags: [raw]", `if (globalThis.assert || ${isStrict}) throw 1`, 1],
    ["includes", "includes: [first.js, second.js]", "assert(included === 'first second')", 2],
    ["dashed lists", "includes:\r\n  - first.js\r\nflags:\r\n- noStrict", "included", 1],
    ["keys inside prose", "info: |\n  flags: [raw]", "assert(true)", 2],
    ["async", "flags: [async]", "Promise.resolve().then($DONE)", 2],
    ["modules", moduleFlag, "import { one } from './one_FIXTURE.js'; assert(await one === 1)", 1],
    [
        "JSON modules",
        moduleFlag,
        "import data from './data_FIXTURE.json' with { type: 'json' }; assert(data.two === 2)",
        1,
    ],
    ["eval imports", "flags: [async]", "eval('import(`./one_FIXTURE.js`)').then(() => $DONE())", 2],
    ["parse errors", negative("parse", "SyntaxError"), "var var", 2],
    ["runtime errors", negative("runtime", "Test262Error"), "assert(false)", 2],
    ["missing exports", unresolvable, "import { no } from './one_FIXTURE.js'", 1],
    ["broken imports", unresolvable, "import './broken_FIXTURE.js'", 1],
    ["module errors", moduleFlag + negative("runtime", "TypeError"), "await 0; null.x", 1],
    ["blocking", "flags: [CanBlockIsTrue]", `assert(${wait} === 'timed-out')`, 2],
    ["not blocking", `flags: [CanBlockIsFalse]\n${negative("runtime", "TypeError")}`, wait, 2],
    ["global", "", "assert($262.global === this && !Object.keys(this).includes('$262'))", 2],
    ["createRealm", "", "assert($262.createRealm().evalScript('Array') !== Array)", 2],
    ["evalScript", "", "$262.evalScript('let late = 3'); assert(late === 3)", 2],
    ["detach", "", "var b = new ArrayBuffer(1); $262.detachArrayBuffer(b); assert(b.detached)", 2],
    ["IsHTMLDDA", "", "assert($262.IsHTMLDDA == null && $262.IsHTMLDDA() === null)", 2],
    [
        "gc",
        "",
        "var o = {}, r = new WeakRef(o); o.o = o; o = 0; $262.gc(); assert(!r.deref())",
        2,
    ],
    ["agents", "", talkToAgent, 2],
];

/** @type {[string, string, string, RegExp][]} The last is the reason that is given. */
const failing = [
    ["an exception", "", "assert(false, 'oops')", /^Test262Error: oops$/],
    ["an unprintable exception", "", "throw Object.create(null)", /no string form/],
    ["a missing include", "includes: [absent.js]", "", /harness\/absent\.js/],
    ["an async failure", "flags: [async]", "$DONE('late')", /^late$/],
    ["an async test that never ends", "flags: [async]", "", /\$DONE was never called/],
    ["a module that never ends", moduleFlag, "await new Promise(() => {})", /never settles/],
    ["no error", negative("runtime", "TypeError"), "", /nothing was thrown/],
    ["the wrong type", negative("runtime", "TypeError"), "absent", /threw ReferenceError/],
    ["the wrong phase", negative("parse", "SyntaxError"), "eval('(')", /the runtime phase threw/],
    ["an agent that stays blocked", "flags: [noStrict]", abandonAgent, /^gave up$/],
];

/** @param {[string, string, string, unknown][]} cases */
const checkoutOf = (cases) =>
    makeCheckout({
        ...fixtures,
        ...Object.fromEntries(
            cases.map(([name, meta, body]) => [`${name}.js`, withMetadata(meta, body)]),
        ),
    });

for (const mode of [[], ["--bytecode"], ["--warm", "3"], ["--warm", "3", "--bytecode"]]) {
    test(`good tests pass with [${mode}]`, () => {
        const checkout = checkoutOf(passing);
        const { status, report, findings, lastRow } = conform([...again, ...mode, checkout]);
        assert.deepEqual(findings, []);
        assert.equal(status, 0);
        assert.equal(report.tests, passing.length);
        assert.equal(lastRow.passed, passing.reduce((sum, [, , , runs]) => sum + runs, 0));
    });
}

test("bad tests fail, and that is the engine's doing", () => {
    const { status, findings, lastRow } = conform([...again, checkoutOf(failing)]);
    assert.equal(status, 1, "a run in which nothing passed is an error");
    assert.equal(lastRow.passed, 0);
    assert.equal(lastRow.engine_fails, findings.length);
    for (const [name, , , reason] of failing) {
        assert.match(findings.find(({ test }) => test === `test/${name}.js`)?.detail ?? "", reason);
    }
});

test("the strict variant is a run of its own", () => {
    const { findings, lastRow } = conform([...again, makeCheckout({ "a.js": "with ({}) {}" })]);
    assert.equal(lastRow.passed, 1);
    assert.deepEqual(findings.map(({ strict }) => strict), [true]);
});

test("a test that needs a missing feature is skipped", () => {
    const source = withMetadata("features: [Map, Temporal]", "for (;;);");
    const checkout = makeCheckout({ "a.js": source });
    const { findings, lastRow } = conform([...again, checkout]);
    assert.deepEqual(findings, []);
    assert.equal(lastRow.skipped, 2);
});

test("a folder or file inside a checkout finds the harness", () => {
    const checkout = makeCheckout({ "a/b.js": "assert(true)", "c.js": "assert(true)" });
    assert.equal(conform([...again, `${checkout}/test/a`]).lastRow.passed, 2);
    assert.equal(conform([...again, `${checkout}/test/c.js`]).lastRow.passed, 2);
});

test("the warm mode runs the same bytecode N times", () => {
    // A template object belongs to the place in the bytecode that made it.
    const body = `const site = ((strings) => strings)\`\`;
        (globalThis.sites ??= []).push(site);
        if (sites.length >= 4 && sites.every((other) => other === site)) for (;;);`;
    const checkout = makeCheckout({ "a.js": withMetadata("flags: [noStrict]", body) });
    assert.equal(conform([...again, "--warm=3", checkout]).lastRow.passed, 1);
    const { findings } = conform([...again, "--warm=4", "--timeout=0.5", checkout]);
    assert.match(findings[0].detail, /timed out/);
});
