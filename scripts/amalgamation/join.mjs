// Joins C files, which are compiled apart, into the text of one translation unit.
import fs from "node:fs";
import path from "node:path";

import { findNames, rename } from "./names.mjs";

/**
 * @typedef {object} Source
 * @property {string} file
 * @property {string} [condition] For #if, where the file is for one processor.
 *
 * @typedef {object} Search
 * @property {string[]} folders The include path.
 * @property {string[]} kept Headers that go beside the unit, and so stay #include lines.
 */

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*"([^"]+)"/;
// The first directive of the file.
const GUARD = /^(?:(?!#).*\n)*#ifndef (\w+)\n#define \1\n/;

/** @param {string} file */
const read = (file) => fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n");

/** @type {Map<string, import("./names.mjs").Names>} */
const namesByFile = new Map();

/** @param {string} file */
export function namesOf(file) {
    const names = namesByFile.get(file) ?? findNames(read(file));
    namesByFile.set(file, names);
    return names;
}

/**
 * The file that a line includes, if it is one of ours.
 * @param {string} line
 * @param {string} includer
 * @param {Search} search
 */
function includedFile(line, includer, { folders }) {
    const name = INCLUDE.exec(line)?.[1];
    if (!name) return undefined;
    const places = [path.dirname(includer), ...folders].map((folder) => path.join(folder, name));
    const file = places.find((place) => fs.existsSync(place));
    if (!file) throw new Error(`${includer} includes "${name}", which is not on the include path`);
    return file;
}

/**
 * A file, and all that it includes at any depth.
 * @param {string} source
 * @param {Search} search
 */
function filesReachedFrom(source, search) {
    const files = new Set([source]);
    for (const file of files) {
        for (const line of read(file).split("\n")) files.add(includedFile(line, file, search) ?? file);
    }
    return files;
}

/**
 * New names for what is local to a source, and is also declared by a file that it never saw.
 * @param {string} source
 * @param {Set<string>} reached
 * @param {Set<string>} everyFile
 */
function chooseNewNames(source, reached, everyFile) {
    const headers = [...reached].filter((file) => file !== source);
    const strangers = [...everyFile].filter((file) => !reached.has(file));
    /** @type {(name: string, files: string[]) => boolean} */
    const isDeclared = (name, files) => files.some((file) => namesOf(file).all.has(name));
    const clashing = [...namesOf(source).local].filter(
        (name) => isDeclared(name, strangers) && !isDeclared(name, headers),
    );
    const { dir, name: stem } = path.parse(source);
    const hasNamesake = strangers.some((file) => path.basename(file) === path.basename(source));
    const suffix = (hasNamesake ? `${path.basename(dir)}_${stem}` : stem).replace(/\W/g, "_");
    return new Map(clashing.map((name) => [name, `${name}_in_${suffix}`]));
}

/**
 * Puts each included file in place of its #include line, and a guarded header only where it is new.
 * @param {Search} search
 */
function makeExpander(search) {
    /** @type {Set<string>[]} The guarded headers that are known, for each #if that is open. */
    const known = [new Set()];

    /** @param {string} line */
    function followConditions(line) {
        if (/^\s*#\s*(el|endif)/.test(line)) known.pop();
        if (/^\s*#\s*(el|if)/.test(line)) known.push(new Set());
    }

    /** @type {(file: string, text: string) => string} */
    function expand(file, text) {
        if (known.some((headers) => headers.has(file))) return "";
        const lines = text.trimEnd().split("\n");
        const guard = GUARD.exec(text)?.[1];
        // A guard is true whenever the header is expanded, so it counts as no condition.
        const first = guard ? lines.indexOf(`#ifndef ${guard}`) : -1;
        const last = guard ? lines.findLastIndex((line) => line.startsWith("#endif")) : -1;
        if (guard) known[known.length - 1].add(file);
        const expanded = lines.map((line, index) => {
            if (index !== first && index !== last) followConditions(line);
            const header = includedFile(line, file, search);
            if (!header || search.kept.includes(path.basename(header))) return line;
            return expand(header, read(header));
        });
        return expanded.join("\n");
    }

    return expand;
}

/**
 * @param {Source[]} sources
 * @param {Search} search
 */
export function join(sources, search) {
    const reachedFiles = sources.map(({ file }) => filesReachedFrom(file, search));
    const everyFile = new Set(reachedFiles.flatMap((files) => [...files]));
    const expand = makeExpander(search);
    const parts = sources.map(({ file, condition }, index) => {
        const newNames = chooseNewNames(file, reachedFiles[index], everyFile);
        const undefinitions = Array.from(
            namesOf(file).macros,
            (macro) => `#undef ${newNames.get(macro) ?? macro}\n`,
        );
        const text = `${rename(read(file), newNames)}\n${undefinitions.join("")}`;
        const folder = search.folders.findLast((folder) => file.startsWith(folder + path.sep));
        const title = `/* ======== ${path.relative(folder ?? "", file)} ======== */\n`;
        return title + expand(file, condition ? `#if ${condition}\n${text}#endif\n` : text);
    });
    return `${parts.join("\n\n")}\n`;
}
