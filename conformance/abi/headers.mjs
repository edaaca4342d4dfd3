// Finds the changes between two versions of the ABI's headers that are not additions.
//
// It reads the plain C that they are written in. The values of constants come from the compiler.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { scratchDir, sourceDir } from "../suites/programs.mjs";

/** @typedef {Map<string, string>} Headers The text of each, by the name that includes it. */

// These count lists that may grow, and size nothing in a struct.
const GROWING_COUNTS = new Set(["RH_OP_COUNT", "RH_VIRTUAL_KIND_COUNT"]);

/** @param {string} text */
const normalize = (text) => (text.match(/\w+|\S/g) ?? []).join(" ");

/**
 * Splits a header into directives, declarations and functions, without comments or layout.
 * @param {string} header
 */
function splitDeclarations(header) {
    const text = header
        .replace(/\/\*[^]*?\*\/|\/\/.*/g, " ")
        .replace(/\\\n/g, " ")
        .replace(/#ifdef __cplusplus[^]*?#endif/g, "");
    const directive = /^\s*#.*/gm;
    const declarations = (text.match(directive) ?? []).map(normalize);
    let current = [];
    let depth = 0;
    for (const token of normalize(text.replace(directive, "")).split(" ")) {
        current.push(token);
        depth += Number(token === "{") - Number(token === "}");
        if (depth === 0 && (token === ";" || (token === "}" && current[0] === "static"))) {
            declarations.push(current.join(" "));
            current = [];
        }
    }
    return declarations;
}

/**
 * What a later version must keep. An enum is kept if its name and its constants are.
 * @param {string} header
 */
function parse(header) {
    /** @type {string[]} */
    const constants = [];
    const declarations = splitDeclarations(header).map((declaration) =>
        declaration.replace(/^((?:typedef )?enum [^{]*)\{(.*)\}/, (_, start, body) => {
            constants.push(...(`,${body}`.match(/(?<=, ?)\w+/g) ?? []));
            return `${start}{ }`;
        }),
    );
    return { declarations, constants };
}

/**
 * @param {string} old
 * @param {string} current
 */
function isKeptBy(old, current) {
    if (!/^(typedef )?struct \w+ \{ uint32_t size ;/.test(old)) {
        return current === old;
    }
    const end = old.lastIndexOf("}");
    return current.startsWith(old.slice(0, end)) && current.endsWith(old.slice(end));
}

/**
 * @param {Headers} headers
 * @param {string[]} constants
 * @returns {string[]} Their values.
 */
function evaluate(headers, constants) {
    const folder = fs.mkdtempSync(path.join(scratchDir, "headers-"));
    for (const [name, text] of headers) {
        fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
        fs.writeFileSync(path.join(folder, name), text);
    }
    const source = [
        "#include <stdio.h>",
        ...Array.from(headers.keys(), (name) => `#include "${name}"`),
        "int main(void) {",
        ...constants.map((name) => `printf("%lld\\n", (long long)${name});`),
        "}",
    ];
    const program = path.join(folder, "values");
    const args = [`-I${folder}`, `-I${sourceDir}`, "-xc", "-", "-o", program];
    execFileSync("cc", args, { input: source.join("\n") });
    return execFileSync(program, { encoding: "utf8" }).split("\n");
}

/**
 * @param {Headers} frozen
 * @param {Headers} current
 * @returns {string[]} A line for each change that is not an addition.
 */
export function findBreakingChanges(frozen, current) {
    const changes = [];
    const constants = [];
    for (const [name, text] of frozen) {
        const old = parse(text);
        const now = parse(current.get(name) ?? "");
        for (const declaration of old.declarations) {
            if (!now.declarations.some((candidate) => isKeptBy(declaration, candidate))) {
                changes.push(`${name} has changed or lost: ${declaration.slice(0, 100)}`);
            }
        }
        const lost = old.constants.filter((constant) => !now.constants.includes(constant));
        changes.push(...lost.map((constant) => `${name} has lost ${constant}`));
        constants.push(...old.constants);
    }
    if (changes.length > 0) {
        return changes;
    }
    const [before, after] = [evaluate(frozen, constants), evaluate(current, constants)];
    return constants.flatMap((name, i) => {
        const hasGrown = GROWING_COUNTS.has(name) && Number(after[i]) > Number(before[i]);
        return before[i] === after[i] || hasGrown ? [] : `${name} was ${before[i]}, is ${after[i]}`;
    });
}
