// Checks that the tiers know the host through the plugin ABI only, in source and in binary, and that
// the engine binding keeps to its layers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { codeOf, filesOfLayer, usesUpwards } from "./layers.mjs";
import "./optimizer-layers.mjs";
import { buildDir, sourceDir } from "./programs.mjs";

/** @param {string[]} args */
function symbols(...args) {
    return execFileSync("nm", ["--format=just-symbols", ...args], { encoding: "utf8" })
        .split("\n")
        .filter(Boolean);
}

/**
 * Leaves unit tests out: they are no part of a module.
 * @param {string} folder Relative to the source folder, as are the results.
 * @returns {string[]}
 */
function sourcesIn(folder) {
    return fs.readdirSync(path.join(sourceDir, folder), { withFileTypes: true }).flatMap((entry) => {
        const name = path.join(folder, entry.name);
        if (entry.isDirectory()) {
            return entry.name === "tests" ? [] : sourcesIn(name);
        }
        return /\.(c|h|inc|def)$/.test(name) ? [name] : [];
    });
}

/** @param {string} file */
function includesOf(file) {
    const text = fs.readFileSync(path.join(sourceDir, file), "utf8");
    return Array.from(text.matchAll(/^\s*#\s*include\s*["<](.+?)[">]/gm), ([, header]) =>
        header.startsWith(".") ? path.join(path.dirname(file), header) : header,
    );
}

const engineFiles = new Set(fs.readdirSync(path.join(buildDir, "engine/patched")));
const hostSymbols = new Set(
    symbols("--defined-only", "--extern-only", path.join(buildDir, "host-shim/libreheat-host.a")),
);

/** @param {string} header */
function belongsToHost(header) {
    return engineFiles.has(header) || header.startsWith("host-shim/") || header === "reheat/reheat.h";
}

test("the checks recognize the engine", () => {
    assert.ok(hostSymbols.has("JS_NewRuntime"));
    assert.ok(includesOf("host-shim/include/reheat/reheat.h").some(belongsToHost));
});

for (const folder of ["tiers", "deopt", "arch", "support", "plugin-abi"]) {
    test(`${folder}/ includes no header of the engine or the host`, () => {
        const sources = sourcesIn(folder);
        assert.notEqual(sources.length, 0);
        for (const file of sources) {
            assert.deepEqual(includesOf(file).filter(belongsToHost), [], file);
        }
    });
}

for (const tier of ["baseline", "optimizing", "regexp"]) {
    const module = path.join(buildDir, `tiers/reheat-${tier}.so`);

    test(`the ${tier} tier exports its entry and nothing else`, () => {
        assert.deepEqual(symbols("--dynamic", "--defined-only", module), ["rh_tier_entry"]);
    });

    test(`the ${tier} tier imports nothing from the engine or the host`, () => {
        const imports = symbols("--dynamic", "--undefined-only", module);
        assert.deepEqual(
            imports.filter((name) => hostSymbols.has(name)),
            [],
        );
    });

    test(`the ${tier} tier includes no other tier`, () => {
        const foreign = sourcesIn(`tiers/${tier}`)
            .flatMap(includesOf)
            .filter((header) => header.startsWith("tiers/") && !header.startsWith(`tiers/${tier}/`));
        assert.deepEqual(foreign, []);
    });
}

const binding = "host-shim/engine";
const listed = includesOf(`${binding}/engine.c`).filter((file) => file.startsWith(binding));
const layers = [...new Set(listed.filter((file) => !file.endsWith("/hooks.h")).map(path.dirname))];
const upcalls = `${binding}/base/upcalls.h`;

test("a layer of the engine binding uses only those below it, and a few named calls", () => {
    assert.deepEqual(usesUpwards(layers, upcalls), []);
    assert.notDeepEqual(usesUpwards(layers), [], "the check sees the named calls");
    assert.ok([...codeOf(upcalls).matchAll(/^static /gm)].length <= 10, "the list stays short");
});

test("one list includes each file of the engine binding once", () => {
    const files = layers.flatMap(filesOfLayer).filter((file) => !/\.(inc|def)$/.test(file));
    assert.deepEqual(listed.toSorted(), files.toSorted());
});

test("no other file includes a .c file of the project", () => {
    const includers = ["host-shim", "tiers", "deopt", "arch", "support"]
        .flatMap(sourcesIn)
        .filter((file) => includesOf(file).some((name) => name.endsWith(".c") && !engineFiles.has(name)));
    assert.deepEqual(includers, [`${binding}/engine.c`]);
});
