// Checks that today's headers only add to those of each frozen version, and that the check can tell.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { sourceDir } from "../suites/programs.mjs";
import { findBreakingChanges } from "./headers.mjs";

/** @param {string} includeDir Has the folder reheat/. */
function readHeaders(includeDir) {
    const names = fs.readdirSync(path.join(includeDir, "reheat")).map((name) => `reheat/${name}`);
    return new Map(names.map((name) => [name, fs.readFileSync(path.join(includeDir, name), "utf8")]));
}

const abiDir = path.join(sourceDir, "conformance/abi");
const frozen = readHeaders(path.join(abiDir, "frozen-1.0"));

for (const copy of fs.readdirSync(abiDir).filter((name) => name.startsWith("frozen-"))) {
    test(`today's headers only add to ${copy}`, () => {
        const current = readHeaders(path.join(sourceDir, "plugin-abi/include"));
        const changes = findBreakingChanges(readHeaders(path.join(abiDir, copy)), current);
        assert.deepEqual(changes, [], "see docs/plugin-abi.md");
    });
}

/** @type {(name: string, from: string, to: string) => string[]} */
function changesAfterEdit(name, from, to) {
    const text = frozen.get(`reheat/${name}`) ?? "";
    assert.ok(text.includes(from), `${name} has no "${from}"`);
    return findBreakingChanges(frozen, new Map(frozen).set(`reheat/${name}`, text.replace(from, to)));
}

const additions = [
    ["a comment", "tier.h", "typedef struct rh_host {", "/* New. */ typedef struct rh_host {"],
    ["a last member of a table", "tier.h", "} rh_host;", "int more; } rh_host;"],
    ["a last opcode", "instructions.h", "RH_OP_COUNT", "RH_OP_MORE, RH_OP_COUNT"],
    ["a type", "value.h", "#endif", "typedef struct more { int a; } more;\n#endif"],
];
for (const [what, name, from, to] of additions) {
    test(`${what} is an addition`, () => assert.deepEqual(changesAfterEdit(name, from, to), []));
}

const breaks = [
    ["a member in the middle", "tier.h", "const rh_layout *layout;", "int a; const rh_layout *layout;"],
    ["a member's type", "artifact.h", "uint32_t code_size;", "uint64_t code_size;"],
    ["a parameter", "tier.h", "size_t size);", "size_t size, int more);"],
    ["a last member without a size", "artifact.h", "} rh_entry;", "int more; } rh_entry;"],
    ["an opcode in the middle", "instructions.h", "RH_OP_NOP,", "RH_OP_MORE, RH_OP_NOP,"],
    ["a count that sizes an array", "value.h", "RH_TYPE_COUNT\n", "RH_TYPE_MORE, RH_TYPE_COUNT\n"],
    ["a constant's value", "instructions.h", "RH_CALL_COST = 4", "RH_CALL_COST = 5"],
    ["a constant's name", "helpers.h", "RH_HELPER_LEAVE,", "RH_HELPER_GO,"],
    ["a macro", "tier.h", "RH_ABI_MAJOR 1", "RH_ABI_MAJOR 2"],
    ["an inline function", "instructions.h", "+ instruction->data", "- instruction->data"],
];
for (const [what, name, from, to] of breaks) {
    test(`${what} is found`, () => assert.notDeepEqual(changesAfterEdit(name, from, to), []));
}

test("a header that is gone is found", () => {
    const current = new Map(frozen);
    current.delete("reheat/regexp.h");
    assert.notDeepEqual(findBreakingChanges(frozen, current), []);
});
