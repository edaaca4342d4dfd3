// Loads CommonJS modules. Its Module class is Node's `module` module.
const { builtinNames, isBuiltin, loadBuiltin } = require("./builtins.js");
const native = require("../native.js");
const packages = require("./packages.js");
const path = require("../path/index.js");
const { extensions, locate } = require("./resolve.js");

/** @type {Record<string, Module>} */
const cache = Object.create(null);
/** The file that each folder's specifiers led to. @type {Map<string, string>} */
const resolutions = new Map();
/** @type {Module | undefined} */
let mainModule;
let mainPath = "";

/** @param {string} source @param {string} filename @returns {Function} */
function compile(source, filename) {
    const body = source.startsWith("#!") ? `//${source.slice(2)}` : source;
    return native.evaluate(
        `(function (exports, require, module, __filename, __dirname) {${body}\n})`,
        filename,
    );
}

/**
 * Returns the module's function, or null if the file is an ES module.
 * @param {string} source
 * @param {string} filename
 */
function compileUnlessModule(source, filename) {
    const format = packages.declaredFormat(filename);
    try {
        return format === "module" ? null : compile(source, filename);
    } catch (error) {
        const hasModuleSyntax = /\bimport\b(?!\s*\()|\b(export|await)\b/.test(source);
        if (format === undefined && error instanceof SyntaxError && hasModuleSyntax) {
            return null;
        }
        throw error;
    }
}

/** @param {string} specifier @param {Module | undefined} parent */
function notFound(specifier, parent) {
    const requireStack = [];
    for (let each = parent; each; each = each.parent) {
        requireStack.push(each.filename);
    }
    const trail = parent ? `\nRequire stack:\n- ${requireStack.join("\n- ")}` : "";
    const error = new Error(`Cannot find module '${specifier}'${trail}`);
    return Object.assign(error, { code: "MODULE_NOT_FOUND", requireStack });
}

/** @param {string} folder */
function searchPathOf(folder) {
    const extra = require("qjs:std").getenv("NODE_PATH")?.split(":") ?? [];
    return [...packages.moduleFoldersOf(folder), ...extra.filter(Boolean)];
}

/** @param {unknown} specifier @returns {asserts specifier is string} */
function checkSpecifier(specifier) {
    if (typeof specifier !== "string") {
        throw require("../errors/index.js").invalidType("id", "of type string", specifier);
    }
    if (specifier === "") {
        throw require("../errors/index.js").invalidValue("id", specifier, "must be a non-empty string");
    }
}

/** @param {string} specifier @param {Module} parent @param {string} folder */
function resolveFrom(specifier, parent, folder = parent.path) {
    const key = `${folder}\0${specifier}`;
    const known = resolutions.get(key);
    if (known && cache[known]) {
        return known;
    }
    const searchPath = new Set([
        ...(folder === parent.path ? parent.paths : []),
        ...searchPathOf(folder),
    ]);
    const found = locate(specifier, folder, [...searchPath], "require");
    if (found && isBuiltin(found)) {
        return found;
    }
    if (!found || packages.kindOf(found) !== "file") {
        return undefined;
    }
    const filename = packages.realPath(found);
    resolutions.set(key, filename);
    return filename;
}

/** @param {Module} owner */
function makeRequire(owner) {
    /** @param {string} specifier */
    const load = (specifier) => owner.require(specifier);
    /** @param {unknown} specifier @param {{ paths?: string[] }} [options] */
    const resolve = (specifier, options) => {
        checkSpecifier(specifier);
        for (const folder of options?.paths ?? [owner.path]) {
            const found = resolveFrom(specifier, owner, path.resolve(folder));
            if (found) {
                return found;
            }
        }
        throw notFound(specifier, owner);
    };
    /** @param {string} specifier */
    resolve.paths = (specifier) => (isBuiltin(specifier) ? null : owner.paths);
    return Object.assign(load, { resolve, main: mainModule, extensions, cache });
}

/** A module that throws is forgotten, so that it can be tried again. @param {Module} loading @param {() => void} load */
function loadIntoCache(loading, load) {
    cache[loading.filename] = loading;
    const siblings = loading.parent?.children ?? [];
    siblings.push(loading);
    try {
        load();
        loading.loaded = true;
    } finally {
        if (!loading.loaded) {
            delete cache[loading.filename];
            siblings.splice(siblings.indexOf(loading), 1);
        }
    }
}

/** @param {string} filename @param {Module} [parent] */
function loadFile(filename, parent) {
    if (cache[filename]) {
        return cache[filename].exports;
    }
    const loading = new Module(filename, parent);
    const load = extensions[path.extname(filename)] ?? extensions[".js"];
    loadIntoCache(loading, () => load(loading, filename));
    return loading.exports;
}

/** @param {Module} owner @param {Function} body */
function runBody(owner, body) {
    body.call(owner.exports, owner.exports, makeRequire(owner), owner, owner.filename, owner.path);
}

class Module {
    /** @param {string} filename @param {Module} [parent] */
    constructor(filename = "", parent = undefined) {
        this.id = filename;
        this.path = path.dirname(filename);
        /** @type {any} */
        this.exports = {};
        this.filename = filename;
        this.loaded = false;
        /** @type {Module[]} */
        this.children = [];
        this.paths = packages.moduleFoldersOf(this.path);
        /** @type {Module | undefined} */
        this.parent = parent;
        Object.defineProperty(this, "parent", { enumerable: false });
    }

    /** @param {unknown} specifier */
    require(specifier) {
        checkSpecifier(specifier);
        if (specifier === "reheat:ffi" || specifier.startsWith("qjs:")) {
            return require(specifier);
        }
        const found = isBuiltin(specifier) ? specifier : resolveFrom(specifier, this);
        if (!found) {
            throw notFound(specifier, this);
        }
        return isBuiltin(found) ? loadBuiltin(found) : loadFile(found, this);
    }

    /** @param {string} source @param {string} filename */
    _compile(source, filename) {
        runBody(this, compile(source, filename));
    }

    /** A field, so that `import` can name it. @param {string | URL} file */
    static createRequire = (file) => {
        const name = String(file);
        const filename = name.startsWith("file:")
            ? require("../url/file-url.js").fileURLToPath(name)
            : name;
        if (!path.isAbsolute(filename)) {
            throw require("../errors/index.js").invalidValue(
                "filename",
                file,
                "must be a file URL or an absolute path",
            );
        }
        return makeRequire(new Module(filename.endsWith("/") ? `${filename}noop.js` : filename));
    };

    static Module = Module;
    static builtinModules = builtinNames;
    static isBuiltin = isBuiltin;
    static _cache = cache;
    static _extensions = extensions;
}

/** @param {Module} owner @param {string} filename */
extensions[".js"] = (owner, filename) => {
    const source = packages.readSource(filename);
    // Tools that transform source replace _compile.
    if (owner._compile !== Module.prototype._compile) {
        owner._compile(source, filename);
        return;
    }
    const body = compileUnlessModule(source, filename);
    if (body) {
        runBody(owner, body);
    } else {
        owner.exports = require("./esm.js").requireModule(filename, owner.parent?.filename);
    }
};

/** @param {Module} owner @param {string} filename */
extensions[".json"] = (owner, filename) => {
    owner.exports = packages.readJson(filename);
};

/** @param {Module} _ @param {string} filename */
extensions[".node"] = (_, filename) => {
    const message = `reheat run cannot load the native addon ${filename}. See Reheat's docs/node.md.`;
    throw require("../errors/index.js").codedError(Error, "ERR_DLOPEN_DISABLED", message);
};

/** @param {string} file */
function loadMain(file) {
    const absolute = path.resolve(file);
    const found = locate(absolute, "/", [], "require");
    if (!found) {
        throw notFound(absolute, undefined);
    }
    const filename = packages.realPath(found);
    mainPath = filename;
    if (filename.endsWith(".json")) {
        loadFile(filename);
        return;
    }
    const source = packages.readSource(filename);
    const body = compileUnlessModule(source, filename);
    if (!body) {
        require("./esm.js").runMain(filename, source);
        return;
    }
    const main = Object.assign(new Module(filename), { id: ".", parent: null });
    mainModule = main;
    loadIntoCache(main, () => runBody(main, body));
}

module.exports = { Module, compileUnlessModule, loadFile, loadMain, mainFilename: () => mainPath };
