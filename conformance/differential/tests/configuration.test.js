// Tests the choice, overriding and saving of reheat's flags.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addFlagsHeader,
  chooseFlags,
  overrideFlags,
  readFlagsHeader,
  shellCommand,
} from "../configuration.js";

test("seeds reach every tier list and stress mode", () => {
  const flags = new Set(Array.from({ length: 200 }, (_, seed) => chooseFlags(seed)).flat());
  for (const tiers of ["baseline", "optimizing", "baseline,optimizing"]) {
    assert.ok(flags.has(`--tiers=${tiers}`), tiers);
  }
  for (const stress of ["eager", "deopt", "osr"]) {
    assert.ok(flags.has(`--stress=${stress}`), stress);
  }
  assert.ok(flags.has("optimizing.escape-analysis=off"));
});

test("an override replaces only the flag that sets the same thing", () => {
  const flags = ["--tiers=baseline", "--jit", "seed=1", "--jit", "filter=f", "--stress=osr"];
  assert.equal(
    overrideFlags(flags, ["--jit", "seed=2", "--tiers=none"]).join(" "),
    "--jit filter=f --stress=osr --jit seed=2 --tiers=none",
  );
});

test("flags survive being saved in a program", () => {
  const flags = ["--jit", "filter=get total"];
  assert.deepEqual(readFlagsHeader(addFlagsHeader("print(1);\n", flags)), flags);
  assert.deepEqual(readFlagsHeader("print(1);\n"), []);
});

test("commands quote what a shell would interpret", () => {
  assert.equal(shellCommand(["a=1", "<eval>", "it's"]), "a=1 '<eval>' 'it'\\''s'");
});
