// Checks hosts that confine themselves after start-up, and programs under `ulimit -v`.
import assert from "node:assert/strict";
import test from "node:test";

import { built, hotResult, hotScript, run } from "../dropin/hosts.mjs";
import { isSanitized } from "./support/configurations.mjs";

const host = built("tests/limits-confined-host");
const options = { skip: isSanitized };
/** @param {string} stdout */
const quiet = (stdout) => ({ status: 0, stdout, stderr: "" });

test("with preload=on, code is compiled and no file is opened", options, () => {
    const outcome = run(host, ["kill", hotScript], { REHEAT_OPTIONS: "preload=on" });
    assert.deepEqual(outcome, quiet(`${hotResult}${hotResult}compiled\n`));
});

test("without it, a host that may not open files hears nothing from the JIT", options, () => {
    /** @type {Record<string, string>[]} */
    const environments = [{}, { REHEAT_OPTIONS: "seed=1" }];
    for (const env of environments) {
        const outcome = run(host, ["refuse", hotScript], env);
        assert.deepEqual(outcome, quiet(`${hotResult}${hotResult}interpreted\n`));
    }
});

test("code goes on running once no more memory may become executable", options, () => {
    const later = hotScript.replaceAll("fib", "other");
    const outcome = run(host, ["no-exec", hotScript, `${later}; fib(27)`, later]);
    assert.deepEqual(outcome, quiet(`${hotResult.repeat(4)}compiled\n`));
});

/**
 * @param {number} kibibytes
 * @param {string} script
 */
function runWithin(kibibytes, script) {
    const command = `ulimit -v ${kibibytes}; exec "$@"`;
    return run("sh", ["-c", command, "sh", built("reheat"), "--expose-jit", "-e", script]);
}

test("code takes no more addresses than it needs", options, () => {
    const script = `${hotScript}; print(jit.tierOf(fib), new ArrayBuffer(100 << 20).byteLength)`;
    assert.deepEqual(runWithin(160_000, script), quiet("optimizing 104857600\n"));
});

test("the addresses of a dead buffer are free for a larger one", options, () => {
    const script = "for (let mb = 20; mb <= 200; mb += 20) new ArrayBuffer(mb << 20); print('done')";
    assert.deepEqual(runWithin(500_000, script), quiet("done\n"));
});
