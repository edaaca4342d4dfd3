// The `module` module: the Module class, with the members that loading itself does not need.
const { invalidValue } = require("../errors/index.js");
const path = require("../path/index.js");
const { builtinNames, isKnown } = require("./builtins.js");
const { Module, makeRequire, place } = require("./commonjs.js");
const { findFile, globalFolders, searchedFolders } = require("./lookup.js");

const wrapper = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

/** @param {string | URL} file */
function createRequire(file) {
    const name = String(file);
    const given = name.startsWith("file:")
        ? require("../url/file-url.js").fileURLToPath(name)
        : name;
    if (!path.isAbsolute(given)) {
        throw invalidValue("filename", file, "must be a file URL or an absolute path");
    }
    const filename = given.endsWith("/") ? `${given}noop.js` : given;
    return makeRequire(place(new Module(filename), filename));
}

/** @param {string} specifier @param {string[] | null} folders */
function findPath(specifier, folders) {
    for (const folder of path.isAbsolute(specifier) ? ["/"] : (folders ?? [])) {
        const found = findFile(specifier, folder, [folder]);
        if (found) {
            return found;
        }
    }
    return false;
}

module.exports = Object.assign(Module, {
    Module,
    builtinModules: builtinNames,
    createRequire,
    globalPaths: globalFolders(),
    isBuiltin: isKnown,
    wrapper,
    wrap: (/** @type {string} */ source) => wrapper[0] + source + wrapper[1],
    // Source maps are never enabled, so Node would find none either.
    findSourceMap: () => undefined,
    runMain: (file = process.argv[1]) => require("./commonjs.js").loadMain(file, true),
    _findPath: findPath,
    // NODE_PATH is read at every search.
    _initPaths() {},
    _pathCache: Object.create(null),
    /** @param {string[] | undefined} specifiers */
    _preloadModules: (specifiers) => specifiers?.forEach(createRequire(path.resolve("[preload]"))),
    _resolveLookupPaths: searchedFolders,
});
