// Answers the engine's questions about ES modules.
//
// The engine names a module by its real path, or "node:NAME". CommonJS, JSON and built-in modules
// get a facade: a generated ES module that loads the real one when its turn comes.
const { isBuiltin, loadBuiltin } = require("./builtins.js");
const { compileUnlessModule, mainFilename } = require("./commonjs.js");
const { fileURLToPath, pathToHref } = require("../url/file-url.js");
const loop = require("../loop.js");
const native = require("../native.js");
const packages = require("./packages.js");
const path = require("../path/index.js");
const { isPath, locate } = require("./resolve.js");

/** Parts a path from a query, which makes another instance of a module. No real path has it. */
const QUERY = "//?";

/** What each module has imported. @type {Map<string, Set<string>>} */
const imports = new Map();
/** The modules that are known to be running their top level. @type {string[]} */
const running = [];
/** @type {Set<string>} */
const facades = new Set();
/** @type {Set<string>} */
const esModules = new Set();
/** The main module is read only once, since it may be a pipe. */
let main = { filename: "", source: "" };
let isLinkingForRequire = false;

/** @param {ErrorConstructor} Type @param {string} code @param {string} message */
const fail = (Type, code, message) => require("../errors/index.js").codedError(Type, code, message);

/** @param {string} name */
const fileOf = (name) => name.split(QUERY)[0];

/** @param {string} name */
function urlOf(name) {
    const [file, query] = name.split(QUERY);
    return !name.startsWith("/")
        ? name
        : pathToHref(file) + (query === undefined ? "" : `?${query}`);
}

/** Returns a module's name, whether or not its file exists. @param {string} specifier @param {string} parent */
function nameOf(specifier, parent) {
    // The engine does not say which file made the code of an eval or a new Function.
    const isUrl = parent.startsWith("file:");
    const script = isUrl ? fileURLToPath(parent) : fileOf(parent);
    const importer = script.startsWith("/") ? script : mainFilename();
    const folder = path.dirname(importer);
    let query = "";
    if (specifier.startsWith("data:")) {
        return specifier;
    }
    if (specifier.startsWith("file:") || isPath(specifier)) {
        const [location, ...queries] = specifier.split("?");
        query = queries.length > 0 ? QUERY + queries.join("?") : "";
        specifier = isPath(location) ? decodeURIComponent(location) : fileURLToPath(location);
    } else if (specifier.includes(":") && !isBuiltin(specifier)) {
        const message = `Only file:, data: and node: URLs can be imported. Received '${specifier}'`;
        throw fail(Error, "ERR_UNSUPPORTED_ESM_URL_SCHEME", message);
    }
    const found = locate(specifier, folder, packages.moduleFoldersOf(folder), "import");
    if (!found) {
        throw fail(
            Error,
            "ERR_MODULE_NOT_FOUND",
            `Cannot find package '${specifier}' imported from ${parent}`,
        );
    }
    if (isBuiltin(found)) {
        return found.startsWith("node:") ? found : `node:${found}`;
    }
    return packages.realPath(found) + query;
}

/** The engine cannot link a module to one that is half evaluated. @param {string} start */
function refuseCycle(start) {
    const reached = new Set([start]);
    for (const name of reached) {
        if (running.includes(name)) {
            throw fail(
                Error,
                "ERR_REQUIRE_CYCLE_MODULE",
                `Cannot require() an ES module in a cycle with ${name}`,
            );
        }
        imports.get(name)?.forEach((each) => reached.add(each));
    }
}

/** @param {string} specifier @param {string} parent */
function resolve(specifier, parent) {
    const name = nameOf(specifier, parent);
    const kind = !name.startsWith("/") ? "file" : packages.kindOf(fileOf(name));
    if (kind === "folder") {
        const message = `Directory import '${name}' is not supported resolving ES modules imported from ${parent}`;
        throw fail(Error, "ERR_UNSUPPORTED_DIR_IMPORT", message);
    }
    if (!kind) {
        throw fail(
            Error,
            "ERR_MODULE_NOT_FOUND",
            `Cannot find module '${name}' imported from ${parent}`,
        );
    }
    if (isLinkingForRequire) {
        refuseCycle(name);
    }
    imports.set(parent, (imports.get(parent) ?? new Set()).add(name));
    return name;
}

/** @param {string} name @param {string[]} exportNames */
function makeFacade(name, exportNames) {
    facades.add(name);
    const named = exportNames
        .filter((each) => each !== "default")
        .map((each) => JSON.stringify(each))
        .map((quoted, i) => `const _${i} = own(${quoted}); export { _${i} as ${quoted} };`);
    return `const value = import.meta.load(); export default value;
const own = (key) => (value != null && Object.hasOwn(value, key) ? value[key] : undefined);
${named.join("\n")}`;
}

/** @param {string} url */
function sourceInUrl(url) {
    const [, isBase64, body] =
        /^data:(?:text|application)\/javascript[^,]*?(;base64)?,(.*)$/s.exec(url) ?? [];
    if (body === undefined) {
        throw fail(RangeError, "ERR_UNKNOWN_MODULE_FORMAT", `Unknown module format for URL ${url}`);
    }
    const text = decodeURIComponent(body);
    return isBase64 ? require("../buffer/index.js").Buffer.from(text, "base64").toString() : text;
}

/** Returns the source to compile. @param {string} name @param {Record<string, string>} [attributes] */
function load(name, attributes) {
    if (isBuiltin(name)) {
        return makeFacade(name, Object.keys(loadBuiltin(name)));
    }
    if (name.startsWith("data:")) {
        return sourceInUrl(name);
    }
    const file = fileOf(name);
    if (file === main.filename) {
        esModules.add(name);
        return main.source;
    }
    const extension = path.extname(file);
    if (extension === ".json") {
        if (attributes?.type !== "json") {
            const message = `Module "${urlOf(name)}" needs an import attribute of type "json"`;
            throw fail(TypeError, "ERR_IMPORT_ASSERTION_TYPE_MISSING", message);
        }
        return makeFacade(name, []);
    }
    if (!["", ".js", ".mjs", ".cjs"].includes(extension)) {
        throw fail(
            TypeError,
            "ERR_UNKNOWN_FILE_EXTENSION",
            `Unknown file extension "${extension}" for ${file}`,
        );
    }
    const source = packages.readSource(file);
    const format = packages.declaredFormat(file);
    if (
        format === "module" ||
        (format === undefined && !compileUnlessModule(source, file, format))
    ) {
        esModules.add(name);
        return source;
    }
    return makeFacade(name, require("./commonjs-exports.js").findExportNames(file, source));
}

/** @template T @param {string} name @param {() => T} action */
function whileRunning(name, action) {
    running.push(name);
    try {
        return action();
    } finally {
        running.pop();
    }
}

/** @param {object} meta @param {string} name */
function fillMeta(meta, name) {
    const filename = fileOf(name);
    if (facades.has(name)) {
        const loadReal = () =>
            isBuiltin(name) ? loadBuiltin(name) : require("./lookup.js").loadFile(filename);
        Object.assign(meta, { load: () => whileRunning(name, loadReal) });
        return;
    }
    Object.assign(meta, {
        dirname: path.dirname(filename),
        filename,
        resolve: (/** @type {string} */ specifier) => urlOf(nameOf(specifier, name)),
        url: urlOf(name),
    });
}

/** `require` of an ES module. @param {string} filename @param {string} parent */
function requireModule(filename, parent = "") {
    const wasLinking = isLinkingForRequire;
    isLinkingForRequire = true;
    let namespace;
    try {
        const importNow = () => native.importNow(pathToHref(filename));
        namespace = imports.has(parent) ? whileRunning(parent, importNow) : importNow();
    } finally {
        isLinkingForRequire = wasLinking;
    }
    if (!namespace) {
        const message = `require() cannot load ${filename}, which has a top-level await. Use import().`;
        throw fail(Error, "ERR_REQUIRE_ASYNC_MODULE", message);
    }
    if ("module.exports" in namespace) {
        return namespace["module.exports"];
    }
    // Transpiled code looks for this mark before it uses a default export.
    if ("default" in namespace && !("__esModule" in namespace)) {
        const marked = Object.create(null, { [Symbol.toStringTag]: { value: "Module" } });
        for (const key of [...Object.keys(namespace), "__esModule"].sort()) {
            const get = () => key === "__esModule" || namespace[key];
            Object.defineProperty(marked, key, { get, enumerable: true });
        }
        return marked;
    }
    return namespace;
}

/** @param {string} filename @param {string} source */
function runMain(filename, source) {
    main = { filename, source };
    loop.state.isMainPending = true;
    whileRunning(filename, () => native.startImport(pathToHref(filename)))
        .finally(() => (loop.state.isMainPending = false))
        .catch((error) =>
            require("../errors/uncaught.js").handleUncaught(error, "unhandledRejection"),
        );
    // Node evaluates a module inside a microtask, so its microtasks come before its ticks.
    loop.runMicrotasks();
}

/** What V8 would call the file of a stack frame. @param {string} name */
const scriptNameOf = (name) => (esModules.has(name) ? urlOf(name) : name);

module.exports = { fillMeta, load, requireModule, resolve, runMain, scriptNameOf };
