// Finds where a layer of C code uses a name that only a layer above it defines.
import fs from "node:fs";
import path from "node:path";

import { sourceDir } from "./programs.mjs";

const NAME = /\b(?:rh|RH)_\w+/g;
const DEFINITIONS = [
    /^#define (\w+)/gm,
    /^(?:\w[^\n(;]*[ *]|static __attribute__\(\(\w+\)\)[^\n(;]*[ *])?(\w+)\([^;{}]*\)\n\{/gm, // function
    /^typedef [^\n(;{]*?(\w+)(?:\([^;]*\))?;/gm,
    /^\} (\w+)/gm, // a type or a table that ends a structure
    /^static [^\n(=]*?(\w+)(?:\[[^=]*\])? =/gm,
];

/**
 * @param {string} file Relative to the source folder.
 * @returns {string} Its code, without comments and strings.
 */
export function codeOf(file) {
    const text = fs.readFileSync(path.join(sourceDir, file), "utf8");
    return text.replace(/\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/g, " ");
}

/** @param {string} code */
function namesDefinedIn(code) {
    const names = DEFINITIONS.flatMap((pattern) => Array.from(code.matchAll(pattern), ([, name]) => name));
    for (const [, members] of code.matchAll(/^(?:typedef )?enum[^{;]*\{([^}]*)\}/gm)) {
        names.push(...members.split(",").map((member) => member.trim().split(/\W/)[0]));
    }
    return names;
}

/** @param {string} folder */
export function filesOfLayer(folder) {
    return fs
        .readdirSync(path.join(sourceDir, folder))
        .filter((name) => /\.(c|h|inc|def)$/.test(name))
        .map((name) => path.join(folder, name));
}

/**
 * @param {string[]} folders The layers, lowest first, relative to the source folder.
 * @param {string} [upcalls] A header that declares the names that any layer may use.
 * @returns {string[]} Such as "heap/blocks.c uses rh_drive of tiering/driver.c".
 */
export function usesUpwards(folders, upcalls) {
    const allowed = new Set(upcalls ? codeOf(upcalls).match(/\w+(?=\()/g) : []);
    const files = folders.flatMap((folder, level) =>
        filesOfLayer(folder).map((file) => ({ file, level, code: codeOf(file) })),
    );
    const owners = new Map();
    for (const owner of files.toReversed()) {
        for (const name of namesDefinedIn(owner.code)) {
            owners.set(name, owner);
        }
    }
    // A pointer to a structure that is only declared tells nothing of it.
    return files.flatMap(({ file, level, code }) =>
        [...new Set(code.replace(/\bstruct \w+ \*/g, "").match(NAME))]
            .filter((name) => owners.get(name)?.level > level && !allowed.has(name))
            .map((name) => `${file} uses ${name} of ${owners.get(name).file}`),
    );
}
