// Finds the names that a CommonJS module exports, without running it, so that `import` can link
// to them. Like Node, it goes by the usual patterns. A name too many only exports undefined.
const { isBuiltin } = require("./builtins.js");
const packages = require("./packages.js");
const path = require("../path/index.js");
const { locate } = require("./resolve.js");

const ASSIGNMENTS = [
    /\bexports\s*\.\s*([\p{ID_Continue}$]+)\s*=(?!=)/gu,
    /\bexports\s*\[\s*["']([^"'\\\n]+)["']\s*\]\s*=(?!=)/g,
    /\bdefineProperty\s*\(\s*(?:module\s*\.\s*)?exports\s*,\s*["']([^"'\\\n]+)["']/g,
];
const OBJECT_LITERAL = /\bmodule\s*\.\s*exports\s*=\s*\{/g;
const RE_EXPORTS = [
    /(?:\bmodule\s*\.\s*exports\s*=|\b__export(?:Star)?\s*\(|\.\.\.)\s*require\s*\(\s*["'](?<from>[^"']+)["']\s*\)/g,
    /\b(\w+)\s*=\s*require\s*\(\s*["'](?<from>[^"']+)["']\s*\);?\s*Object\.keys\(\1\)\.forEach/g,
];
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|(["'`])(?:\\[^]|(?!\1)[^\\])*\1|[\p{ID_Continue}$]+|\S/gu;

/** The keys of the object literal whose inside starts the text. @param {string} text */
function literalKeys(text) {
    const keys = [];
    let depth = 0;
    let expectsKey = true;
    for (const [token, quote] of text.matchAll(TOKEN)) {
        if (/^\/[/*]/.test(token) || (expectsKey && (token === "async" || token === "*"))) {
            continue;
        }
        if (expectsKey && (quote || /^[\p{ID_Start}$_]/u.test(token))) {
            keys.push(quote ? token.slice(1, -1) : token);
        }
        depth += Number("([{".includes(token)) - Number(")]}".includes(token));
        if (depth < 0) {
            break;
        }
        expectsKey = depth === 0 && token === ",";
    }
    return keys;
}

/** @param {string} specifier @param {string} folder */
function findReExported(specifier, folder) {
    try {
        const found = locate(specifier, folder, packages.moduleFoldersOf(folder), "require");
        const isScript = found && !isBuiltin(found) && /\.c?js$/.test(found);
        return isScript && packages.kindOf(found) === "file" ? packages.realPath(found) : null;
    } catch {
        // The module will meet the same error if it really runs that `require`.
        return null;
    }
}

/** @param {string} file @param {string} source @param {Set<string>} seen @returns {string[]} */
function findExportNames(file, source, seen = new Set([file])) {
    const names = ASSIGNMENTS.flatMap((pattern) =>
        [...source.matchAll(pattern)].map((match) => match[1]),
    );
    for (const match of source.matchAll(OBJECT_LITERAL)) {
        names.push(...literalKeys(source.slice(match.index + match[0].length)));
    }
    for (const match of RE_EXPORTS.flatMap((pattern) => [...source.matchAll(pattern)])) {
        const other = findReExported(match.groups?.from ?? "", path.dirname(file));
        if (other && !seen.has(other)) {
            names.push(...findExportNames(other, packages.readSource(other), seen.add(other)));
        }
    }
    return [...new Set(names)];
}

module.exports = { findExportNames };
