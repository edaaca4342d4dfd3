// The part of the path module that start-up needs.
const { state } = require("../loop.js");
const native = require("../native.js");

/** @param {unknown} value @param {string} name */
function checkString(value, name = "path") {
    if (typeof value !== "string") {
        throw require("../errors/index.js").invalidType(name, "of type string", value);
    }
}

/** Test runners and virtual file systems replace process.cwd. */
function currentFolder() {
    const real = state.process ? state.process.cwd() : native.realpath(".");
    return typeof real === "string" ? real : require("../process/index.js").cwd();
}

/** @param {string[]} paths */
function resolve(...paths) {
    let whole = "";
    for (let i = paths.length - 1; i >= 0 && !whole.startsWith("/"); i--) {
        checkString(paths[i], `paths[${i}]`);
        whole = paths[i] ? `${paths[i]}/${whole}` : whole;
    }
    const absolute = whole.startsWith("/") ? whole : `${currentFolder()}/${whole}`;
    const segments = [];
    for (const segment of absolute.split("/")) {
        if (segment === "..") {
            segments.pop();
        } else if (segment !== "" && segment !== ".") {
            segments.push(segment);
        }
    }
    return `/${segments.join("/")}`;
}

/** @param {string} path */
function dirname(path) {
    checkString(path);
    let end = path.length;
    while (end > 0 && path[end - 1] === "/") {
        end--;
    }
    const start = end === 0 ? 0 : path.lastIndexOf("/", end - 1) + 1;
    if (start <= 1) {
        return path.startsWith("/") ? "/" : ".";
    }
    return start === 2 && path.startsWith("/") ? "//" : path.slice(0, start - 1);
}

module.exports = { checkString, currentFolder, dirname, resolve };
