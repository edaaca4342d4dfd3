// Turns a specifier into a path, for `require` and for `import`.
const { extensions } = require("./commonjs.js");
const { kindOf, packageAt, scopeOf } = require("./packages.js");
const path = require("../path/index.js");

/** @typedef {import("./package-maps.js").Condition} Condition */

/** @param {string} specifier */
const isPath = (specifier) =>
    specifier.startsWith("/") || [".", ".."].includes(specifier.split("/", 1)[0]);

/** A path is ruled out first, so that the list loads only for a bare name. @param {string} name */
const isBuiltin = (name) => !isPath(name) && require("./builtins.js").isBuiltin(name);

/** @param {string} base */
const withExtension = (base) =>
    Object.keys(extensions)
        .map((extension) => base + extension)
        .find((file) => kindOf(file) === "file");

/** @param {string} base */
const asFile = (base) => (kindOf(base) === "file" ? base : withExtension(base));

/** @param {string} folder */
function asFolder(folder) {
    const main = packageAt(folder)?.manifest.main;
    const entry = typeof main === "string" && main ? path.resolve(folder, main) : null;
    const found = entry && (asFile(entry) ?? withExtension(`${entry}/index`));
    return found ?? withExtension(path.join(folder, "index"));
}

/** Tries extensions and index files, as only `require` does. @param {string} folder @param {string} specifier */
function guessFile(folder, specifier) {
    const base = path.resolve(folder, specifier);
    const namesFolder = ["", ".", ".."].includes(specifier.slice(specifier.lastIndexOf("/") + 1));
    return (
        (namesFolder ? undefined : asFile(base)) ??
        (kindOf(base) === "folder" ? asFolder(base) : undefined)
    );
}

/** @param {string} specifier @param {string} folder @param {string[]} searchPath @param {Condition} condition */
function findInPackages(specifier, folder, searchPath, condition) {
    const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
    const subpath = `.${specifier.slice(name.length)}`;
    const scope = scopeOf(folder);
    if (scope?.manifest.name === name && (scope.manifest.exports ?? null) !== null) {
        return require("./package-maps.js").resolveExport(scope, subpath, condition);
    }
    for (const modules of searchPath) {
        const root = path.resolve(modules, name);
        const owner = packageAt(root);
        if (owner && (owner.manifest.exports ?? null) !== null) {
            return require("./package-maps.js").resolveExport(owner, subpath, condition);
        }
        if (condition === "import" && kindOf(root) === "folder") {
            return subpath === "." ? asFolder(root) : path.join(root, subpath);
        }
        const found = condition === "require" ? guessFile(modules, specifier) : undefined;
        if (found) {
            return found;
        }
    }
    return undefined;
}

/**
 * Returns a built-in module's name, a path, which may not exist, or undefined.
 * @param {string} specifier
 * @param {string} folder The folder of the module that asks.
 * @param {string[]} searchPath The folders that hold packages.
 * @param {Condition} condition
 * @returns {string | undefined}
 */
function locate(specifier, folder, searchPath, condition) {
    if (isBuiltin(specifier)) {
        return specifier;
    }
    if (isPath(specifier)) {
        return condition === "require"
            ? guessFile(folder, specifier)
            : path.resolve(folder, specifier);
    }
    if (
        specifier.startsWith("#") &&
        (condition === "import" || scopeOf(folder)?.manifest.imports)
    ) {
        const target = require("./package-maps.js").resolveImport(
            scopeOf(folder),
            specifier,
            condition,
        );
        const isFinal = target.startsWith("/") || isBuiltin(target);
        return isFinal ? target : findInPackages(target, folder, searchPath, condition);
    }
    return findInPackages(specifier, folder, searchPath, condition);
}

module.exports = { isBuiltin, isPath, locate };
