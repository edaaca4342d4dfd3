// Tests shrinking, alone and against the faulty engine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Script } from "node:vm";
import { readFlagsHeader } from "../configuration.js";
import { withEngines } from "../engines.js";
import { generateProgram } from "../generator/program.js";
import { confirmFailure, reduce } from "../reducer.js";
import { minimizeList, shrink } from "../shrink.js";
import { FAULTY_ENGINES } from "./support.js";

test("a list shrinks to the items that matter", async () => {
  const items = Array.from({ length: 37 }, (_, item) => item);
  const kept = await minimizeList(items, async (list) => list.includes(0) && list.includes(23));
  assert.deepEqual(kept, [0, 23]);
});

test("blocks are unwrapped and operands replace their expressions", async () => {
  const source = `let unused = 1;
    for (let i = 0; i < 2; i++) {
      if (i > 5) {
        unused++;
      } else {
        if (i === 1) found = Math.max((0 + (6 * 7)), [2, 3][0]);
      }
    }`;
  const shrunk = await shrink(source, async (candidate) => {
    const globals = { found: 0 };
    try {
      new Script(candidate).runInNewContext(globals, { timeout: 1000 });
    } catch {
      return false;
    }
    return globals.found === 42;
  });
  assert.equal(shrunk, "found = (6 * 7);\n");
});

test("a generated program shrinks to a few lines that still fail", async () => {
  const flags = ["--fault=output"];
  await withEngines(FAULTY_ENGINES, async (engines) => {
    let source = "";
    let exposesBug = false;
    for (let seed = 1; !exposesBug && seed < 200; seed++) {
      source = generateProgram(seed, ["kernels"]);
      engines.load(source);
      exposesBug =
        (await engines.runReference()).stdout !== (await engines.runReheat(flags)).stdout;
    }
    const reduced = await reduce(engines, source, flags);
    assert.match(reduced, /Math\.imul/);
    assert.ok(reduced.length < source.length / 4, reduced);
    assert.deepEqual(readFlagsHeader(reduced), flags);
    assert.equal((await confirmFailure(engines, reduced, flags)).difference.kind, "output");
  });
});

test("a program without a usable difference is refused", async () => {
  await withEngines(FAULTY_ENGINES, async (engines) => {
    await assert.rejects(reduce(engines, "print(1);", []), /the engines agree/);
    await assert.rejects(reduce(engines, "(function f() { f(); })();", []), /hit a limit/);
  });
});
