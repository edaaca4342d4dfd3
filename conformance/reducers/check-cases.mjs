// Runs a reducer's cases. The reducers act while the graph is built, so the text that goes in is a
// script, and the text that comes out is an outline of the graph. A file is
//
//     counters NAME...
//
// and then cases:
//
//     case WHAT IT SHOWS
//     off PASS                   optional
//     A SCRIPT                   defines f, which is called with (0), (1), ... to gather feedback
//     expect
//     THE OUTLINE                and then the counters that are not zero
//
// usage: node check-cases.mjs FILE
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { assertSucceeded, reheat, stock } from "../suites/programs.mjs";
import { outlineOf } from "./outline.mjs";

const DRIVER = `
    const results = Array.from({ length: 100 }, (unused, i) => f(i));
    if (globalThis.jit) {
        jit.compile(f, "optimizing");
        std.err.puts(JSON.stringify([jit.ir(f), jit.stats().tiers.optimizing.counters]));
    }
    print(JSON.stringify([results, f(7), f(8)]));`;

const NEVER_BY_ITSELF = ["--jit", "baseline.threshold=1", "--jit", "optimizing.threshold=1000000"];

const [heading, ...cases] = fs.readFileSync(process.argv[2], "utf8").split(/^case /m);
const counterNames = heading.match(/^counters (.*)$/m)[1].split(" ");

for (const text of cases) {
    const [, name, pass, script, expected] = text.match(/^(.*)\n(?:off (.*)\n)?([^]*)^expect\n([^]*)/m);
    test(name, () => {
        const args = ["--std", "-C", "-e", script + DRIVER];
        const off = pass ? ["--jit", `optimizing.${pass}=off`] : [];
        const outcome = reheat(["--expose-jit", ...NEVER_BY_ITSELF, ...off, ...args]);
        assertSucceeded(outcome);
        assert.equal(outcome.stdout, stock(args).stdout);
        const [listing, counters] = JSON.parse(outcome.stderr);
        const counted = counterNames.filter((counter) => counters[counter] > 0);
        const lines = [...outlineOf(listing), ...counted.map((key) => `${key} = ${counters[key]}`)];
        assert.equal(lines.join("\n"), expected.trim());
    });
}
