// Reads the files that modules come from, and finds the package that each belongs to.
const native = require("../native.js");
const { dirname } = require("../path/basics.js");

/** @typedef {{ folder: string, path: string, manifest: any }} Package */

const S_IFMT = 0o170000;
const S_IFDIR = 0o40000;
const NOT_A_LINK = -22; // EINVAL

/** @type {Map<string, Package | null>} */
const packages = new Map();

/** @param {string} path @returns {"file" | "folder" | null} */
function kindOf(path) {
    const status = path.includes("\0") ? -1 : native.stat(path, true);
    if (typeof status === "number") {
        return null;
    }
    return (status[1] & S_IFMT) === S_IFDIR ? "folder" : "file";
}

/** As in Node, a folder's links are followed only once. @type {Map<string, string>} */
const realFolders = new Map();

/** A pipe such as /dev/stdin has no real path. @param {string} path */
function followLinks(path) {
    const real = native.realpath(path);
    return typeof real === "string" ? real : path;
}

/** @param {string} path An absolute one. */
function realPath(path) {
    const slash = path.lastIndexOf("/");
    const name = path.slice(slash + 1);
    if (["", ".", ".."].includes(name) || native.readlink(path) !== NOT_A_LINK) {
        return followLinks(path);
    }
    const folder = path.slice(0, slash + 1);
    const real = realFolders.get(folder) ?? followLinks(folder);
    realFolders.set(folder, real);
    return real.endsWith("/") ? real + name : `${real}/${name}`;
}

/** Returns the text without a byte order mark. @param {string} path */
function readSource(path) {
    const text = native.readText(path);
    if (typeof text === "number") {
        throw require("../errors/index.js").systemError(text, "open", path);
    }
    return text.startsWith("\ufeff") ? text.slice(1) : text;
}

/** @param {string} path */
function readJson(path) {
    const text = readSource(path);
    try {
        return JSON.parse(text);
    } catch (/** @type {any} */ error) {
        error.message = `${path}: ${error.message}`;
        throw error;
    }
}

/** The package whose package.json is in this very folder. @param {string} folder */
function packageAt(folder) {
    if (!packages.has(folder)) {
        const path = `${folder === "/" ? "" : folder}/package.json`;
        packages.set(
            folder,
            kindOf(path) === "file" ? { folder, path, manifest: readJson(path) ?? {} } : null,
        );
    }
    return packages.get(folder) ?? null;
}

/** The folder, its parent, and so on up to the root. @param {string} folder */
function ancestorsOf(folder) {
    const folders = [folder];
    for (let parent = dirname(folder); parent !== folder; parent = dirname(folder)) {
        folder = parent;
        folders.push(folder);
    }
    return folders;
}

/** The nearest package around a folder. @param {string} start */
function scopeOf(start) {
    for (const folder of ancestorsOf(start)) {
        if (folder.endsWith("/node_modules")) {
            break;
        }
        const found = packageAt(folder);
        if (found) {
            return found;
        }
    }
    return null;
}

/** @param {string} folder */
const moduleFoldersOf = (folder) =>
    ancestorsOf(folder)
        .filter((each) => !each.endsWith("/node_modules"))
        .map((each) => `${each === "/" ? "" : each}/node_modules`);

/**
 * What a file's name and package say that it is. Otherwise its syntax decides.
 * @param {string} path
 * @returns {"module" | "commonjs" | undefined}
 */
function declaredFormat(path) {
    if (path.endsWith(".mjs")) {
        return "module";
    }
    const type = path.endsWith(".cjs") ? "commonjs" : scopeOf(dirname(path))?.manifest.type;
    return type === "module" || type === "commonjs" ? type : undefined;
}

module.exports = {
    declaredFormat,
    kindOf,
    moduleFoldersOf,
    packageAt,
    readJson,
    readSource,
    realPath,
    scopeOf,
};
