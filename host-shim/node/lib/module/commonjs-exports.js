// Finds the names that a CommonJS module exports, without running it, so that `import` can link
// to them.
const lexer = require("../npm/commonjs-lexer.bundle.js");
const path = require("../path/index.js");
const packages = require("./packages.js");
const { isBuiltin, locate } = require("./resolve.js");

/** @param {string} source @returns {{ exports: string[], reexports: string[] }} */
function scan(source) {
    try {
        return lexer.parse(source);
    } catch {
        // The engine reports the syntax error when the module runs.
        return { exports: [], reexports: [] };
    }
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
    const { exports: names, reexports } = scan(source);
    for (const specifier of reexports) {
        const other = findReExported(specifier, path.dirname(file));
        if (other && !seen.has(other)) {
            names.push(...findExportNames(other, packages.readSource(other), seen.add(other)));
        }
    }
    return [...new Set(names)].filter((name) => !/\p{Cs}/u.test(name));
}

module.exports = { findExportNames };
