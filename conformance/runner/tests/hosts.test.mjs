// Checks --host and --reference, which run the tests in other programs.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { buildDir, reheat, save, scratchDir } from "../../suites/programs.mjs";
import { conform, makeCheckout, makeFolder, summarize, withMetadata } from "./made-up-suites.mjs";

/** @param {string} name */
const command = (name) => `"${path.join(buildDir, name)}"`;
const host = ["--host", command("reheat")];
const reference = ["--reference", command("qjs-reference")];
const interpreter = ["--config", "interpreter"];

/**
 * A command that is a shell script, which is given the file as $1.
 * @param {string} name
 * @param {string} text
 */
const shell = (name, text) => `/bin/sh ${save(name, text)}`;

test("test262's rules hold in a host", () => {
    const negative = (/** @type {string} */ phase, /** @type {string} */ type) =>
        `negative:\n  phase: ${phase}\n  type: ${type}`;
    const checkout = makeCheckout({
        "sloppy.js": withMetadata("flags: [noStrict]", "var a = 1; assert(this.a === 1)"),
        "strict.js": withMetadata("flags: [onlyStrict]", "assert((function () { return !this })())"),
        "includes.js": withMetadata("includes: [first.js]", "assert(included === 'first')"),
        "syntax.js": withMetadata(negative("parse", "SyntaxError"), "var 1"),
        "async.js": withMetadata("flags: [async]", "import('./x_FIXTURE.js').then(() => $DONE())"),
        "module.js": withMetadata("flags: [module]", "import { x } from './x_FIXTURE.js'; assert(x)"),
        "x_FIXTURE.js": "export const x = true",
        "unhandled.js": "Promise.reject(1)",
        "realm.js": "$262.createRealm()",
        "wrong/throws.js": withMetadata("flags: [noStrict]", "assert(false, 'no')"),
        "wrong/silent.js": withMetadata("flags: [async, noStrict]", ""),
        "wrong/type.js": withMetadata(`flags: [noStrict]\n${negative("runtime", "TypeError")}`, "a"),
    });
    const { status, findings, lastRow } = conform([...reference, ...interpreter, checkout]);
    assert.deepEqual(summarize(findings), [
        "test/wrong/silent.js reference engine_fails",
        "test/wrong/throws.js reference engine_fails",
        "test/wrong/type.js reference engine_fails",
    ]);
    assert.deepEqual([status, lastRow.passed, lastRow.skipped], [0, 11, 2]);
    assert.ok(fs.existsSync(path.join(scratchDir, checkout, "test/x_FIXTURE.js")));
});

test("a configuration reaches the host, and what its tiers did is reported", () => {
    const checkout = makeCheckout({ "a.js": "assert(((x) => x + 1)(1) === 2)" });
    const { status, report, lastRow } = conform([...host, "--config=eager", "--warm=6", checkout]);
    assert.deepEqual([status, lastRow.passed, report.configurations[0].tiers], [0, 2, {}]);
    assert.equal(lastRow.tiers.optimizing.tests_entered, 1);

    const logger = shell("log.sh", 'echo "$REHEAT_TIERS|$REHEAT_OPTIONS" >> settings; echo 1');
    const mine = "mine=--tiers=baseline --stress=osr --jit seed=3";
    conform(["--host", logger, "--config", mine, makeFolder({ "a.js": "", "a.out": "1\n" })]);
    const settings = fs.readFileSync(path.join(scratchDir, "settings"), "utf8");
    assert.match(settings, /^none\|.*\nbaseline\|stress=osr seed=3 /);
});

test("a reference shows a fault that the host has with no tiers", () => {
    const folder = makeFolder({ "a.js": "var one = 1; print(this.one)" });
    const faulty = ["--host", shell("faulty.sh", "echo 2"), ...interpreter];
    assert.equal(conform([...faulty, `${folder}/a.js`]).status, 0);
    const { status, stdout, findings } = conform([...faulty, ...reference, folder]);
    assert.equal(status, 1);
    assert.deepEqual(summarize(findings), [`${folder}/a.js interpreter different`]);
    assert.match(stdout, /reference +1\n +this run +2\n +reproduce .* --host .* --reference /);
});

test("a host that crashes or hangs costs one run, and leaves no files", () => {
    const unreliable = shell(
        "unreliable.sh",
        "case $1 in *crashes.js) kill -s TERM $$ ;; *hangs.js) sleep 600 ;; esac",
    );
    const names = ["crashes", "hangs", "works"].flatMap((name) => [`${name}.js`, `${name}.out`]);
    const folder = makeFolder(Object.fromEntries(names.map((name) => [name, ""])));
    const TMPDIR = path.join(scratchDir, "temporary files");
    fs.mkdirSync(TMPDIR);
    const args = ["conform", "--host", unreliable, "--timeout=3", ...interpreter, folder];
    const { status, stdout } = reheat(args, { env: { TMPDIR } });
    assert.equal(status, 1);
    assert.match(stdout, /^crashed: .*crashes\.js[^]*^timed_out: .*hangs\.js[^]*^interpreter +1 /m);
    assert.deepEqual(fs.readdirSync(TMPDIR), []);
});

test("a run in which nothing passed is an error", () => {
    const checkout = makeCheckout({ "a.js": "" });
    for (const idle of ["true", "false"]) {
        const { status, stdout } = conform(["--host", idle, ...interpreter, checkout]);
        assert.equal(status, 1);
        assert.match(stdout, /did not run to its end[^]*: nothing passed\.\n$/);
    }
});

test("a command that cannot be used is named before anything runs", () => {
    const checkout = makeCheckout({ "a.js": "" });
    /** @type {[string[], RegExp][]} */
    const mistakes = [
        [["--host", "no-such-host"], /--host: cannot start 'no-such-host'/],
        [["--reference", "./absent -C"], /--reference: cannot start '\.\/absent'/],
        [["--host", " "], /--host needs a command/],
        [["--host", "'qjs"], /quote is not closed/],
        [[...host, "--bytecode"], /--bytecode does not work with --host/],
        [[...host, "--config", "a=--jit 'filter=get x'"], /cannot hold the space/],
    ];
    for (const [args, message] of mistakes) {
        const { status, stderr } = reheat(["conform", ...args, checkout]);
        assert.match(stderr, message);
        assert.equal(status, 2);
    }
});
