// The part of the path module that start-up needs.
const { state } = require("../loop.js");
const native = require("../native.js");

/** @param {unknown} value @param {string} name */
function checkString(value, name = "path") {
    if (typeof value !== "string") {
        throw require("../errors/index.js").invalidType(name, "of type string", value);
    }
}

/** The segments that remain once "." and ".." have been applied. @param {string} path */
function segmentsOf(path) {
    const segments = [];
    for (const segment of path.split("/")) {
        if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") {
            segments.pop();
        } else if (segment === ".." ? !path.startsWith("/") : segment !== "" && segment !== ".") {
            segments.push(segment);
        }
    }
    return segments;
}

/** Where the last segment starts and ends. @param {string} path */
function lastSegment(path) {
    checkString(path);
    let end = path.length;
    while (end > 0 && path[end - 1] === "/") {
        end--;
    }
    return { start: end === 0 ? 0 : path.lastIndexOf("/", end - 1) + 1, end };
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
    return `/${segmentsOf(whole.startsWith("/") ? whole : `${currentFolder()}/${whole}`).join("/")}`;
}

/** @param {string} path */
function dirname(path) {
    const { start } = lastSegment(path);
    if (start <= 1) {
        return path.startsWith("/") ? "/" : ".";
    }
    return start === 2 && path.startsWith("/") ? "//" : path.slice(0, start - 1);
}

module.exports = { checkString, dirname, lastSegment, resolve, segmentsOf };
