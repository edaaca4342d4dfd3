// Tests the command line from end to end, against the faulty engine.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { FAULTY_ENGINES } from "./support.js";

const MAIN = fileURLToPath(new URL("../main.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "reheat-differential-test-"));
after(() => rmSync(folder, { recursive: true }));

/** @param {string[]} args */
function tester(...args) {
  const { reference, reheat } = FAULTY_ENGINES;
  const common = [
    "--reference",
    reference,
    "--reheat",
    reheat,
    "--failures",
    folder,
    "--jobs",
    "1",
  ];
  return spawnSync(process.execPath, [MAIN, ...common, ...args], { encoding: "utf8" });
}

test("a correct engine passes, and its statistics are summed", () => {
  const { status, stdout } = tester("run", "--count", "5", "--", "--fault=none");
  assert.match(stdout, /^5 programs .*: 0 failed, 0 unusable$/m);
  assert.match(stdout, /5 compiled optimized code \(20 times\)/);
  assert.match(stdout, /5 deoptimized \(10 times\)/);
  assert.equal(status, 0);
});

test("wrong output is saved with a script that reproduces it", () => {
  const kernels = ["--family", "kernels"];
  const { status, stdout } = tester("run", ...kernels, "--count", "200", "--max-failures", "1");
  assert.equal(status, 1);
  const seed = /^seed (\d+): output: line \d+: expected/m.exec(stdout)?.[1] ?? "";
  const saved = join(folder, `seed-${seed}`);
  const generated = tester("generate", ...kernels, "--seed", seed).stdout;
  assert.equal(readFileSync(join(saved, "program.js"), "utf8"), generated);
  assert.equal(spawnSync("sh", [join(saved, "reproduce.sh")]).status, 1);
  assert.equal(spawnSync("sh", [join(saved, "reproduce.sh"), "--fault=none"]).status, 0);
});

test("a crash is a failure, which --reduce examines", () => {
  const { status, stdout } = tester("run", "--count", "1", "--reduce", "--", "--fault=crash");
  assert.match(stdout, /^seed 1: crash: SIGTERM/m);
  assert.match(stdout, /^reduced \d+ characters/m);
  assert.match(stdout, /^cured by turning off: folding$/m);
  assert.equal(status, 1);
});

test("a fault that a tier's verifier found is a failure", () => {
  const { status, stdout } = tester("run", "--count", "1", "--", "--fault=verifier");
  assert.match(stdout, /^seed 1: verifier: verifier: made up$/m);
  assert.equal(status, 1);
});

test("a result that is only wrong the second time is a failure, unless --once is given", () => {
  const { status, stdout } = tester("run", "--count", "1", "--", "--fault=second");
  assert.match(stdout, /^seed 1: output: .* \(by chance: the first run agreed\)$/m);
  assert.equal(status, 1);
  assert.equal(tester("run", "--count", "1", "--once", "--", "--fault=second").status, 0);
});

test("an engine that never ends is a failure", () => {
  const { status, stdout } = tester("run", "--count", "1", "--timeout", "2", "--", "--fault=hang");
  assert.match(stdout, /^seed 1: time-out/m);
  assert.equal(status, 1);
});

test("a file from elsewhere can be reduced and bisected", () => {
  const path = join(folder, "own.js");
  writeFileSync(path, "print(1);\nprint(Math.imul(2, 3));\n");
  assert.equal(tester("reduce", path).status, 0);
  const reduced = join(folder, "own.reduced.js");
  assert.equal(readFileSync(reduced, "utf8"), "// reheat flags: []\nprint(Math.imul(2, 3));\n");
  assert.match(tester("bisect", reduced).stdout, /^first bad compilation: #3, victim /m);
});

test("bad input is explained", () => {
  const cases = [
    { args: [], message: /no command/ },
    { args: ["fly"], message: /unknown command "fly"/ },
    { args: ["run", "--count", "many"], message: /--count takes a whole number/ },
    { args: ["run", "--reheat", join(folder, "absent")], message: /cannot run .*absent/ },
    { args: ["run", "--family", "async,poems"], message: /no family "poems"; choose from kernels/ },
    { args: ["reduce"], message: /takes one file/ },
  ];
  for (const { args, message } of cases) {
    const { status, stderr } = tester(...args);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});
