// Tests that generated programs repeat, run cleanly, start out stable and use the whole grammar.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Script } from "node:vm";
import { oracleProblem, withEngines } from "../engines.js";
import { FAMILY_NAMES, generateProgram } from "../generator/program.js";
import { grammar } from "../grammar/index.js";
import { FAULTY_ENGINES } from "./support.js";

test("a seed names one program", () => {
  assert.equal(generateProgram(7), generateProgram(7));
  assert.notEqual(generateProgram(7), generateProgram(8));
});

test("every rule is used, and gives a program that parses", () => {
  const unused = new Set([...grammar.values()].flatMap((kind) => kind.rules));
  for (let seed = 1; seed <= 20000 && unused.size > 0; seed++) {
    /** @type {typeof unused} */
    const used = new Set();
    // The rarest rules are those of the kernels.
    const source = generateProgram(seed, seed % 3 === 0 ? FAMILY_NAMES : ["kernels"], used);
    assert.doesNotThrow(() => new Script(source), `seed ${seed}`);
    used.forEach((rule) => unused.delete(rule));
  }
  assert.deepEqual([...unused], []);
});

test("the programs of every family run through all their phases", async () => {
  await withEngines(FAULTY_ENGINES, async (engines) => {
    for (const family of FAMILY_NAMES) {
      engines.load(generateProgram(1, [family]));
      const { status, stdout, stderr } = await engines.runReference();
      assert.equal(status, 0, `${family}: ${stderr}`);
      assert.match(stdout, /^(.*phase 5|temporaries second) calls=/m, family);
    }
  });
});

test("kernels run to the end, and errors come with disturbances", async () => {
  /** @type {string[]} */
  const lines = [];
  await withEngines(FAULTY_ENGINES, async (engines) => {
    for (let seed = 1; seed <= 100; seed++) {
      engines.load(generateProgram(seed, ["kernels"]));
      const outcome = await engines.runReference();
      assert.equal(oracleProblem(outcome), undefined, `seed ${seed}`);
      assert.equal(outcome.status, 0, `seed ${seed}: ${outcome.stderr}`);
      assert.equal(outcome.stdout.match(/^kernel\d+ state/gm)?.length, 1, `seed ${seed}`);
      lines.push(...outcome.stdout.split("\n"));
    }
  });
  /** @param {RegExp} phase */
  const shareWithErrors = (phase) => {
    const phases = lines.filter((line) => phase.test(line));
    return phases.filter((line) => line.includes("Error: ")).length / phases.length;
  };
  assert.ok(shareWithErrors(/^\S+ phase 0/) < 0.02);
  const disturbed = shareWithErrors(/^\S+ phase [1-9]/);
  assert.ok(disturbed > 0.02 && disturbed < 0.25, `${disturbed} of the later phases threw`);
});
