// Loads CommonJS modules. Tools hook `require` by replacing the members of Module that start with
// an underscore, so each step goes through them, as in Node.
const native = require("../native.js");
const packages = require("./packages.js");
const path = require("../path/index.js");
const { extensions, isBuiltin, locate } = require("./resolve.js");

/** @typedef {Module | null | undefined} Parent */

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
 * @param {string | undefined} format Without one, the syntax decides.
 */
function compileUnlessModule(source, filename, format) {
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

/** @param {unknown} specifier @returns {asserts specifier is string} */
function checkSpecifier(specifier) {
    if (typeof specifier !== "string") {
        throw require("../errors/index.js").invalidType("id", "of type string", specifier);
    }
    if (specifier === "") {
        const problem = "must be a non-empty string";
        throw require("../errors/index.js").invalidValue("id", specifier, problem);
    }
}

const globalFolders = () =>
    require("qjs:std").getenv("NODE_PATH")?.split(":").filter(Boolean) ?? [];

/** @param {Parent} parent */
const folderOf = (parent) => (parent?.filename ? path.dirname(parent.filename) : path.resolve());

/** @param {string} specifier @param {string} folder @param {string[]} moduleFolders */
function findFile(specifier, folder, moduleFolders) {
    const found = locate(specifier, folder, [...moduleFolders, ...globalFolders()], "require");
    if (!found || isBuiltin(found)) {
        return found;
    }
    return packages.kindOf(found) === "file" ? packages.realPath(found) : undefined;
}

/** @param {string} specifier @param {Parent} parent @param {boolean} [_isMain] @param {{ paths?: string[] }} [options] */
function resolveFilename(specifier, parent, _isMain, options) {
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

/** @param {Module} owner */
function makeRequire(owner) {
    /** @param {string} specifier */
    const load = (specifier) => owner.require(specifier);
    /** @param {unknown} specifier @param {{ paths?: string[] }} [options] */
    const resolve = (specifier, options) => {
        checkSpecifier(specifier);
        return Module._resolveFilename(specifier, owner, false, options);
    };
    /** @param {string} specifier */
    resolve.paths = (specifier) => (isBuiltin(specifier) ? null : owner.paths);
    return Object.assign(load, { resolve, main: mainModule, extensions, cache: Module._cache });
}

/** A module that throws is forgotten, so that it can be tried again. @param {Module} loading @param {string} filename @param {() => void} load */
function loadIntoCache(loading, filename, load) {
    Module._cache[filename] = loading;
    let hasThrown = true;
    try {
        load();
        hasThrown = false;
    } finally {
        const siblings = loading.parent?.children ?? [];
        if (hasThrown && siblings.includes(loading)) {
            siblings.splice(siblings.indexOf(loading), 1);
        }
        if (hasThrown) {
            delete Module._cache[filename];
        }
    }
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

/** @param {Module} owner @param {Function} body @param {string} filename */
function runBody(owner, body, filename) {
    const { exports } = owner;
    return body.call(exports, exports, makeRequire(owner), owner, filename, path.dirname(filename));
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

class Module {
    /** @param {string} id @param {Parent} [parent] */
    constructor(id = "", parent = undefined) {
        this.id = id;
        this.path = path.dirname(id);
        /** @type {any} */
        this.exports = {};
        /** @type {string | null} */
        this.filename = null;
        this.loaded = false;
        /** @type {Module[]} */
        this.children = [];
        /** @type {string[]} */
        this.paths = [];
        /** @type {Parent} */
        this.parent = parent;
        Object.defineProperty(this, "parent", { enumerable: false });
        parent?.children?.push(this);
    }

    /** @param {string} filename */
    load(filename) {
        place(this, filename);
        extensions[extensionOf(filename)](this, filename);
        this.loaded = true;
    }

    /** @param {unknown} specifier */
    require(specifier) {
        checkSpecifier(specifier);
        return Module._load(specifier, this, false);
    }

    /** @param {string} source @param {string} filename @param {string} [format] */
    _compile(source, filename, format) {
        const body = compileUnlessModule(source, filename, format);
        if (body) {
            return runBody(this, body, filename);
        }
        this.exports = require("./esm.js").requireModule(filename, this.parent?.filename ?? "");
        return undefined;
    }

    /** @type {Record<string, Module>} */
    static _cache = Object.create(null);
    static _extensions = extensions;
    static _load = load;
    static _resolveFilename = resolveFilename;
    static _nodeModulePaths = (/** @type {string} */ folder) =>
        packages.moduleFoldersOf(path.resolve(folder));
}

/** @param {Module} owner @param {string} filename */
function place(owner, filename) {
    owner.filename = filename;
    owner.paths = Module._nodeModulePaths(path.dirname(filename));
    return owner;
}

/** @param {Module} owner @param {string} filename */
extensions[".js"] = (owner, filename) => {
    owner._compile(packages.readSource(filename), filename, packages.declaredFormat(filename));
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

/** @param {string} file @param {boolean} isHooked Whether a module has run that may have hooked `require`. */
function loadMain(file, isHooked = false) {
    const absolute = path.resolve(file);
    const found = locate(absolute, "/", [], "require");
    if (!found) {
        throw notFound(absolute, undefined);
    }
    const filename = packages.realPath(found);
    mainPath = filename;
    const main = Object.assign(place(new Module(filename, null), filename), { id: "." });
    const format = packages.declaredFormat(filename);
    if (filename.endsWith(".json") || (isHooked && format !== "module")) {
        mainModule = main;
        loadIntoCache(main, filename, () => main.load(filename));
        return;
    }
    const source = packages.readSource(filename);
    const body = compileUnlessModule(source, filename, format);
    if (!body) {
        require("./esm.js").runMain(filename, source);
        return;
    }
    mainModule = main;
    loadIntoCache(main, filename, () => runBody(main, body, filename));
    main.loaded = true;
}

module.exports = {
    Module,
    compileUnlessModule,
    findFile,
    globalFolders,
    loadFile,
    loadMain,
    mainFilename: () => mainPath || path.resolve("[eval]"),
    mainModule: () => mainModule,
    makeRequire,
    place,
};
