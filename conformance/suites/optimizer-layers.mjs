// Part of the boundaries test: the optimizing tier keeps to its layers.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { codeOf, filesOfLayer, usesUpwards } from "./layers.mjs";
import { sourceDir } from "./programs.mjs";

const tier = "tiers/optimizing";
const upward = `${tier}/reducers/upward.h`;

/** @type {Record<string, string[]>} What each layer may use, besides itself. */
const USES = {
    ir: [],
    ssa: ["ir"],
    reducers: ["ir", "ssa"],
    builder: ["ir", "ssa", "reducers"],
    passes: ["ir"],
    emit: ["ir"],
};

test("every folder of the optimizing tier is one of its layers", () => {
    const entries = fs.readdirSync(path.join(sourceDir, tier), { withFileTypes: true });
    const folders = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
    assert.deepEqual(folders.toSorted(), [...Object.keys(USES), "tests"].toSorted());
});

for (const [layer, below] of Object.entries(USES)) {
    const allowed = [...below, layer].map((name) => `${tier}/${name}`);

    test(`${tier}/${layer} includes and calls only ${[...below, "itself"].join(", ")}`, () => {
        for (const file of filesOfLayer(`${tier}/${layer}`)) {
            const text = fs.readFileSync(path.join(sourceDir, file), "utf8");
            const headers = Array.from(text.matchAll(/^#include "(tiers\/.*)"/gm), ([, header]) => header);
            assert.deepEqual(headers.filter((header) => !allowed.includes(path.dirname(header))), [], file);
        }
        const others = Object.keys(USES).map((name) => `${tier}/${name}`).filter((name) => !allowed.includes(name));
        const uses = usesUpwards([...allowed, ...others, tier], layer === "reducers" ? upward : undefined);
        assert.deepEqual(uses.filter((use) => use.startsWith(`${tier}/${layer}/`)), []);
    });
}

test("only inlining calls the builder, through one short header", () => {
    const uses = usesUpwards([`${tier}/reducers`, `${tier}/builder`]);
    const users = new Set(uses.map((use) => use.split(" ")[0]));
    assert.deepEqual([...users].toSorted(), [`${tier}/reducers/inlining.c`, upward]);
    assert.ok(codeOf(upward).split(");").length <= 5, "the list stays short");
});
