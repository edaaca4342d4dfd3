// Tests how two runs are compared, and how a run's ending is read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { findDifference, withEngines } from "../engines.js";
import { FAULTY_ENGINES } from "./support.js";

/** @param {string} stdout */
function printing(stdout) {
  return { stdout, stderr: "", status: 0, signal: null, timedOut: false, milliseconds: 1 };
}

test("an object may outlive its time in the reference, but not die before it", () => {
  const reference = printing("alive: 1\nalive: 010\ndone\n");
  assert.equal(findDifference(reference, printing("alive: 1\nalive: 110\ndone\n")), undefined);
  assert.deepEqual(findDifference(reference, printing("alive: 1\nalive: 101\ndone\n")), {
    kind: "early release",
    detail: "object 2 is dead at look 2",
  });
  assert.equal(findDifference(reference, printing("alive: 1\nalive: 01\ndone\n"))?.kind, "output");
});

test("a program that prints without end is stopped", async () => {
  await withEngines(FAULTY_ENGINES, async (engines) => {
    engines.load('for (;;) print("x".repeat(1e6));');
    assert.ok((await engines.runReference()).timedOut);
    engines.load('print("fine"); throw 1;');
    const { stdout, status, timedOut } = await engines.runReference();
    assert.deepEqual([stdout, status, timedOut], ["fine\n", 1, false]);
  });
});
