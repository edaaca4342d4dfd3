// Loads CommonJS modules. Tools hook `require` by replacing the members of Module that start with
// an underscore, so each step goes through them, as in Node.
const native = require("../native.js");
const packages = require("./packages.js");
const path = require("../path/basics.js");

const lookup = () => require("./lookup.js");

/** @typedef {Module | null | undefined} Parent */

/** `require.extensions`: how to load each kind of file. @type {Record<string, Function>} */
const extensions = Object.create(null);
/** @type {Module | undefined} */
let mainModule;
let mainPath = "";

/** @param {string} source @param {string} filename @returns {Function} */
function compile(source, filename) {
    const body = source.startsWith("#!") ? `//${source.slice(2)}` : source;
    // The parentheses make a stray brace an error. At the very start of an expression, they would
    // have the parser read the whole file ahead, in search of an arrow.
    return native.evaluate(
        `0||(function(exports,require, module, __filename, __dirname){${body}\n})`,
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

/** @param {Module} owner */
function makeRequire(owner) {
    /** @param {string} specifier */
    const load = (specifier) => owner.require(specifier);
    /** @param {unknown} specifier @param {{ paths?: string[] }} [options] */
    const resolve = (specifier, options) => {
        return Module._resolveFilename(lookup().checkSpecifier(specifier), owner, false, options);
    };
    /** @param {string} specifier */
    resolve.paths = (specifier) => lookup().searchedFolders(specifier, owner);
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

/** @param {Module} owner @param {Function} body @param {string} filename */
function runBody(owner, body, filename) {
    const { exports } = owner;
    return body.call(exports, exports, makeRequire(owner), owner, filename, path.dirname(filename));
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
        extensions[lookup().extensionOf(filename)](this, filename);
        this.loaded = true;
    }

    /** @param {unknown} specifier */
    require(specifier) {
        return Module._load(lookup().checkSpecifier(specifier), this, false);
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
    /** @type {(specifier: string, parent: Parent, isMain?: boolean) => any} */
    static _load = (specifier, parent, isMain) => lookup().load(specifier, parent, isMain);
    /** @type {(specifier: string, parent: Parent, isMain?: boolean, options?: object) => string} */
    static _resolveFilename = (specifier, parent, _, options) =>
        lookup().resolveFilename(specifier, parent, options);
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
    const filename =
        packages.kindOf(absolute) === "file"
            ? packages.realPath(absolute)
            : lookup().resolveFilename(absolute, undefined);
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
    extensions,
    loadIntoCache,
    loadMain,
    mainFilename: () => mainPath || path.resolve("[eval]"),
    mainModule: () => mainModule,
    makeRequire,
    place,
};
