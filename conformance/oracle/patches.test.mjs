// The patches move to an altered engine, and the record of its functions names what was altered.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { buildDir, scratchDir, sourceDir } from "../suites/programs.mjs";

const stockDir = path.join(buildDir, "engine/stock");
const patchesDir = path.join(scratchDir, "patches");
fs.cpSync(path.join(sourceDir, "host-shim/patches"), patchesDir, { recursive: true });

function patches(...args) {
    const env = { ...process.env, QJS_SOURCE_DIR: stockDir, REHEAT_PATCHES: patchesDir };
    return spawnSync(path.join(sourceDir, "scripts/patches.sh"), args, { env, encoding: "utf8" });
}

function alteredEngine(name, alter) {
    const folder = path.join(scratchDir, name);
    fs.cpSync(stockDir, folder, { recursive: true });
    const file = path.join(folder, "quickjs.c");
    fs.writeFileSync(file, alter(fs.readFileSync(file, "utf8")));
    return folder;
}

test("a hunk that conflicts is reported, and nothing is saved", () => {
    const release = alteredEngine("renamed", (text) => text.replace("hash_uintptr(atom) >> shift", "atom >> shift"));
    const work = path.join(scratchDir, "conflicting");
    const { status, stdout } = patches("rebase", release, work);
    assert.equal(status, 1);
    assert.match(stdout, /hashes\.patch: 1 in conflict\n1 of \d+ hunks conflict\nchanged: hash_atom \(hooked\)\n1 of/);
    assert.match(patches("save", work).stderr, /conflict markers/);
});

test("the patches are renumbered, and the changed functions are listed", () => {
    const release = alteredEngine("moved", (text) =>
        text
            .replace("#define OPTIMIZE", "\n\n\n$&")
            .replace(/^static JSValue js_math_imul\([^]*?\{\n/m, "$&    /* new */\n")
            .replace(/^ {8}CASE\(OP_lnot\):\n/m, "$&            /* new */\n"),
    );
    const work = path.join(scratchDir, "clean");
    const { status, stdout } = patches("rebase", release, work);
    assert.equal(status, 0);
    assert.match(stdout, /^0 of \d+ hunks conflict\nchanged: OP_lnot \(mirrored\)\nchanged: js_math_imul \(mirrored\)\n2 of/);
    assert.equal(patches("save", work).status, 0);
    for (const folder of [path.join(patchesDir, "fixes"), patchesDir]) {
        for (const name of fs.readdirSync(folder).filter((file) => file.endsWith(".patch"))) {
            const applied = spawnSync("patch", ["-p1", "-d", release, "-i", path.join(folder, name)], { encoding: "utf8" });
            assert.equal(applied.status, 0);
            assert.doesNotMatch(applied.stdout, /offset|fuzz/, name);
        }
    }
});
