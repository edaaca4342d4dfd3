// Finds and loads the module that a `require` names.
const path = require("../path/index.js");
const { Module, extensions, loadIntoCache } = require("./commonjs.js");
const packages = require("./packages.js");
const { isBuiltin, isPath, locate } = require("./resolve.js");

/** @typedef {import("./commonjs.js").Parent} Parent */

/** The file that each folder's specifiers led to. @type {Map<string, string>} */
const resolutions = new Map();

/** @param {string} specifier @param {Parent} parent */
function notFound(specifier, parent) {
    const requireStack = [];
    for (let each = parent; each; each = each.parent) {
        requireStack.push(each.filename ?? each.id);
    }
    const trail = parent ? `\nRequire stack:\n- ${requireStack.join("\n- ")}` : "";
    const error = new Error(`Cannot find module '${specifier}'${trail}`);
    return Object.assign(error, { code: "MODULE_NOT_FOUND", requireStack });
}

/** @param {unknown} specifier */
function checkSpecifier(specifier) {
    if (typeof specifier !== "string") {
        throw require("../errors/index.js").invalidType("id", "of type string", specifier);
    }
    if (specifier === "") {
        const problem = "must be a non-empty string";
        throw require("../errors/index.js").invalidValue("id", specifier, problem);
    }
    return specifier;
}

const globalFolders = () =>
    require("qjs:std").getenv("NODE_PATH")?.split(":").filter(Boolean) ?? [];

/** @param {Parent} parent */
const folderOf = (parent) => (parent?.filename ? path.dirname(parent.filename) : path.resolve());

/** @param {string} specifier @param {Parent} parent */
function searchedFolders(specifier, parent) {
    if (isBuiltin(specifier)) {
        return null;
    }
    return specifier.startsWith(".") && isPath(specifier)
        ? [folderOf(parent)]
        : [...(parent?.paths ?? []), ...globalFolders()];
}

/** @param {string} specifier @param {string} folder @param {string[]} moduleFolders */
function findFile(specifier, folder, moduleFolders) {
    const found = locate(specifier, folder, [...moduleFolders, ...globalFolders()], "require");
    if (!found || isBuiltin(found)) {
        return found;
    }
    return packages.kindOf(found) === "file" ? packages.realPath(found) : undefined;
}

/** @param {string} specifier @param {Parent} parent @param {{ paths?: string[] }} [options] */
function resolveFilename(specifier, parent, options) {
    if (!options?.paths) {
        const found = findFile(specifier, folderOf(parent), parent?.paths ?? []);
        if (found) {
            return found;
        }
    }
    for (const each of options?.paths ?? []) {
        const folder = path.resolve(each);
        const found = findFile(specifier, folder, Module._nodeModulePaths(folder));
        if (found) {
            return found;
        }
    }
    throw notFound(specifier, parent);
}

/** @param {string} filename @param {Parent} [parent] */
function loadFile(filename, parent) {
    const known = Module._cache[filename];
    if (known) {
        if (parent?.children && !parent.children.includes(known)) {
            parent.children.push(known);
        }
        return known.exports;
    }
    const loading = new Module(filename, parent);
    loadIntoCache(loading, filename, () => loading.load(filename));
    return loading.exports;
}

/** @param {string} specifier @param {Parent} parent @param {boolean} [isMain] */
function load(specifier, parent, isMain = false) {
    if (specifier === "reheat:ffi" || specifier.startsWith("qjs:")) {
        return require(specifier);
    }
    const key = `${parent?.path}\0${specifier}`;
    let found = resolutions.get(key);
    if (!found || !Module._cache[found]) {
        found = Module._resolveFilename(specifier, parent, isMain);
        resolutions.set(key, found);
    }
    return isBuiltin(found) && !Module._cache[found]
        ? require("./builtins.js").loadBuiltin(found)
        : loadFile(found, parent);
}

/** The longest of the file's extensions that has a loader. @param {string} filename */
function extensionOf(filename) {
    const name = path.basename(filename);
    let dot = name.indexOf(".", 1);
    while (dot >= 0 && !extensions[name.slice(dot)]) {
        dot = name.indexOf(".", dot + 1);
    }
    return dot < 0 ? ".js" : name.slice(dot);
}

module.exports = {
    checkSpecifier,
    extensionOf,
    findFile,
    globalFolders,
    load,
    loadFile,
    resolveFilename,
    searchedFolders,
};
