// Checks that a program prints its .out file, and that the tiers really compiled it.
//
// usage: node check-semantics.mjs PROGRAM --tiers=LIST [FLAG...]
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { assertSucceeded, readJson, reheat } from "./programs.mjs";

const program = path.resolve(process.argv[2]);
const flags = process.argv.slice(3);
const tierList = flags[0].replace("--tiers=", "");
const tiers = tierList === "none" ? [] : tierList.split(",");

console.log(`reheat ${flags.join(" ")} -C ${program}`);
const outcome = reheat([...flags, "--stats-json=stats.json", "-C", program]);
assertSucceeded(outcome);
assert.equal(outcome.stdout, fs.readFileSync(program.replace(/\.js$/, ".out"), "utf8"));
assert.equal(outcome.stderr, "");

const stats = readJson("stats.json").tiers;
assert.deepEqual(Object.keys(stats).sort(), tiers.sort(), "the tiers loaded are those asked for");
for (const tier of tiers) {
    assert.ok(stats[tier].compiled > 0, `the ${tier} tier compiled nothing`);
    assert.equal(stats[tier].declined, 0, `the ${tier} tier declined a function`);
}
