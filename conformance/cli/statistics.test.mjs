// Checks that statistics are written once, however the program ends.
import assert from "node:assert/strict";
import test from "node:test";

import { readJson, reheat, save } from "../suites/programs.mjs";

const compileEverything = ["--tiers=baseline", "--stress=eager", "--std"];
save("elsewhere/exit.mjs", "import { exit } from 'qjs:std'; exit(5)");

/** @type {[string, string, number][]} */
const endings = [
    ["a normal end", "", 0],
    ["an uncaught error", "throw new Error('x')", 1],
    ["std.exit", "std.exit(3)", 3],
    ["an unhandled rejection", "Promise.reject(1)", 1],
    ["a change of folder", "os.chdir('elsewhere')", 0],
];
for (const [name, ending, status] of endings) {
    const script = ["-e", `(() => 1)(); ${ending}`];

    test(`--stats-json after ${name}`, () => {
        const file = `${name}.json`;
        assert.equal(reheat([...compileEverything, "--stats-json", file, ...script]).status, status);
        const stats = readJson(file);
        assert.equal(stats.format, 1);
        assert.ok(stats.tiers.baseline.compiled > 0);
    });

    test(`--stats after ${name}`, () => {
        const outcome = reheat([...compileEverything, "--stats", ...script]);
        assert.equal(outcome.status, status);
        assert.equal(outcome.stdout, "");
        assert.match(outcome.stderr, /baseline/);
    });
}

test("std.exit in a worker", () => {
    const start = "globalThis.worker = new os.Worker('./elsewhere/exit.mjs')";
    const main = save("main.mjs", `${start}; worker.onmessage = () => {}`);
    assert.equal(reheat(["--std", "--stats-json=worker.json", main]).status, 5);
    assert.equal(readJson("worker.json").format, 1);
});

test("REHEAT_OPTIONS names the file, which is replaced", () => {
    const file = save("old.json", "x".repeat(100_000));
    reheat(["-e", "0"], { env: { REHEAT_OPTIONS: `stats-json=${file}` } });
    assert.equal(readJson(file).format, 1);
});

test("a file that cannot be made is an error before the script runs", () => {
    assert.deepEqual(reheat(["--stats-json=absent/stats.json", "-e", "print('ran')"]), {
        status: 2,
        stdout: "",
        stderr: "reheat: cannot write statistics to 'absent/stats.json': No such file or directory\n",
    });
});

test("a full disk is an error", () => {
    const { status, stderr } = reheat(["--stats-json=/dev/full", "-e", "0"]);
    assert.equal(status, 2);
    assert.match(stderr, /cannot write statistics to '\/dev\/full': No space left/);
});
