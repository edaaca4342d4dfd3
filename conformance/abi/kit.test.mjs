// Builds tiers outside the tree, from nothing but an install and its source kit.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { busyTiers, outputOf } from "../dropin/hosts.mjs";
import { buildDir, save, scratchDir, sourceDir } from "../suites/programs.mjs";

const prefix = path.join(scratchDir, "prefix");
const env = { PKG_CONFIG_PATH: path.join(prefix, "lib/pkgconfig") };
outputOf("cmake", ["--install", buildDir, "--prefix", prefix]);
const kit = outputOf("pkg-config", ["--variable=kitdir", "reheat"], env).trim();

/** @param {string} folder */
function build(folder) {
    outputOf("make", ["-C", folder, "-f", `${kit}/tier.mk`, "CFLAGS=-O0 -Wall -Werror"], env);
    return `${folder}/reheat-${folder}.so`;
}

test("a copy of the baseline tier runs the semantics programs", () => {
    const example = path.join(prefix, "share/reheat/examples/baseline");
    fs.cpSync(example, path.join(scratchDir, "copy"), { recursive: true });
    const flags = [`--tiers=${build("copy")}`, "--stats-json=stats.json", "-C"];
    fs.rmSync(path.join(prefix, "lib/reheat/tiers/reheat-baseline.so"));

    const folder = path.join(sourceDir, "conformance/semantics");
    for (const name of fs.readdirSync(folder).filter((file) => file.endsWith(".js"))) {
        const expected = fs.readFileSync(path.join(folder, name.replace(/js$/, "out")), "utf8");
        assert.equal(outputOf(`${prefix}/bin/reheat`, [...flags, path.join(folder, name)]), expected);
        assert.deepEqual(busyTiers(), ["baseline"]);
    }
});

test("the writer of exit records needs nothing else", () => {
    save(
        "guesser/tier.c",
        `#include "deopt/record.h"
        void begin(rh_record_writer *writer) { rh_begin_record(writer, 1, 0, 0); }`,
    );
    assert.match(outputOf("nm", [build("guesser")]), /\bbegin$/m);
});
