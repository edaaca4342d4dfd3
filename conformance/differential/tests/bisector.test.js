// Tests that the bisector finds each bug of the faulty engine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bisect, parseCompilations } from "../bisector.js";
import { withEngines } from "../engines.js";
import { FAULTY_ENGINES } from "./support.js";

/** @param {string} fault */
function blameFor(fault) {
  const source = "print(Math.imul(6, 7));";
  return withEngines(FAULTY_ENGINES, (engines) => bisect(engines, source, [`--fault=${fault}`]));
}

for (const fault of ["output", "crash"]) {
  test(`the function and pass are named when the symptom is ${fault}`, async () => {
    assert.deepEqual(await blameFor(fault), {
      part: "optimizing",
      limit: 3,
      compilation: { tier: "optimizing", number: 3, name: "victim", place: "program.js:13" },
      functions: ["victim"],
      passes: ["folding"],
      flags: [`--fault=${fault}`, "--jit", "filter=victim"],
    });
  });
}

test("a bug that needs no optimized code is the baseline tier's", async () => {
  const { part, compilation, passes } = await blameFor("baseline");
  assert.deepEqual([part, compilation?.name, passes], ["baseline", "victim", []]);
});

test("a bug that needs no compiled code is the host's", async () => {
  assert.equal((await blameFor("host")).part, "host");
});

test("traced names may be empty or hold spaces", () => {
  const trace = [
    "[reheat] compile baseline #1 get total a.js:3 40 bytes",
    "[reheat] deopt f a.js:4",
    "[reheat] compile optimizing #12  a.js:5",
  ];
  assert.deepEqual(parseCompilations(trace.join("\n")), [
    { tier: "baseline", number: 1, name: "get total", place: "a.js:3" },
    { tier: "optimizing", number: 12, name: "", place: "a.js:5" },
  ]);
});
