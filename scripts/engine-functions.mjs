// Keeps host-shim/patches/functions.txt: a hash of each part of the engine that Reheat hooks, replaces
// or mirrors, so that another release names exactly what must be read again.
//
// usage: engine-functions.mjs compare RELEASE               lists the parts that differ in that folder
//        engine-functions.mjs record                        takes every hash again, from the pinned engine
//        engine-functions.mjs record replaced|mirrored NAME...   and adds these
//
// The parts that patches change, and the interpreter's opcodes, are found without being named.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const recordFile = path.join(root, "host-shim/patches/functions.txt");
const FILES = ["quickjs.c", "libregexp.c", "libunicode.c", "quickjs-libc.c"];
const FUNCTION = /^(?:\w[^\n;(){}]*[ *])?(\w+)\([^;{}]*\)\s*\{\n[^]*?^\}/gm;
const STRUCTURE = /^(?:typedef )?struct (\w+) \{\n[^]*?^\}/gm;

/**
 * @param {string} folder
 * @returns {Map<string, string>} The hash of each function, structure and opcode, by name.
 */
function hashParts(folder) {
    /** @type {Map<string, string>} */
    const texts = new Map();
    const add = (/** @type {string} */ name, /** @type {string} */ text) =>
        texts.set(name, (texts.get(name) ?? "") + text);
    for (const file of FILES) {
        const source = fs.readFileSync(path.join(folder, file), "utf8");
        for (const [text, name] of [...source.matchAll(FUNCTION), ...source.matchAll(STRUCTURE)]) {
            // The interpreter is cut at each opcode's label.
            const [start, ...cases] = text.split(/^(?= {8}CASE\(OP_)/m);
            add(name, start);
            cases.forEach((code) => add(code.split(/[()]/)[1], code));
        }
    }
    const hash = (/** @type {string} */ text) => createHash("sha256").update(text).digest("hex").slice(0, 16);
    return new Map(Array.from(texts, ([name, text]) => [name, hash(text)]));
}

function readRecord() {
    const rows = fs.readFileSync(recordFile, "utf8").split("\n").filter(Boolean);
    return rows.map((row) => row.split(" ")).map(([name, role, hash]) => ({ name, role, hash }));
}

/** @param {string} release */
function compare(release) {
    const hashes = hashParts(release);
    const changed = readRecord().filter(({ name, hash }) => hashes.get(name) !== hash);
    for (const { name, role } of changed) {
        console.log(`${hashes.has(name) ? "changed" : "gone"}: ${name} (${role})`);
    }
    console.log(`${changed.length} of ${readRecord().length} recorded parts must be read again`);
}

function hashPatchedParts() {
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "reheat-patches-"));
    try {
        execFileSync(path.join(root, "scripts/patches.sh"), ["open", path.join(scratch, "engine")]);
        return hashParts(path.join(scratch, "engine"));
    } finally {
        fs.rmSync(scratch, { recursive: true });
    }
}

/**
 * @param {string} addedRole
 * @param {string[]} addedNames
 */
function record(addedRole, addedNames) {
    const engine = execFileSync(path.join(root, "scripts/find-engine.sh"), [process.env.QJS_SOURCE_DIR ?? ""]);
    const stock = hashParts(engine.toString().trim());
    const patched = hashPatchedParts();
    /** @type {Map<string, string>} */
    const roles = new Map();
    for (const [name, hash] of stock) {
        if (patched.get(name) !== hash) {
            roles.set(name, "hooked");
        } else if (name.startsWith("OP_")) {
            roles.set(name, "mirrored");
        }
    }
    const named = [...readRecord(), ...addedNames.map((name) => ({ name, role: addedRole }))];
    for (const { name, role } of named) {
        if (role === "replaced" || (role === "mirrored" && !roles.has(name))) {
            roles.set(name, role);
        }
    }
    const missing = [...roles.keys()].filter((name) => !stock.has(name));
    if (missing.length > 0) {
        fail(`the engine has no ${missing.join(", ")}`);
    }
    const rows = Array.from(roles, ([name, role]) => `${name} ${role} ${stock.get(name)}\n`);
    fs.writeFileSync(recordFile, rows.sort().join(""));
}

/** @param {string} message */
function fail(message) {
    console.error(`engine-functions: ${message}`);
    process.exit(2);
}

const [command, first, ...rest] = process.argv.slice(2);
if (command === "compare" && first) {
    compare(first);
} else if (command === "record" && [undefined, "replaced", "mirrored"].includes(first)) {
    record(first, rest);
} else {
    fail("expected compare RELEASE, record, or record replaced|mirrored NAME...");
}
