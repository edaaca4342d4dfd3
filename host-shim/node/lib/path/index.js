// The path module, for POSIX paths.
const { checkString, dirname, resolve } = require("./basics.js");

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

/** @param {string} path */
function isAbsolute(path) {
    checkString(path);
    return path.startsWith("/");
}

/** @param {string} path */
function normalize(path) {
    const root = isAbsolute(path) ? "/" : "";
    const body = root + segmentsOf(path).join("/") || ".";
    return path.endsWith("/") && body !== "/" ? `${body}/` : body;
}

/** @param {string[]} paths */
function join(...paths) {
    paths.forEach((path) => checkString(path));
    return normalize(paths.filter(Boolean).join("/"));
}

/** @param {string} from @param {string} to */
function relative(from, to) {
    checkString(from, "from");
    checkString(to, "to");
    const [source, target] = [segmentsOf(resolve(from)), segmentsOf(resolve(to))];
    let shared = 0;
    while (shared < source.length && source[shared] === target[shared]) {
        shared++;
    }
    return [...source.slice(shared).fill(".."), ...target.slice(shared)].join("/");
}

/** @param {string} path @param {string} suffix */
function basename(path, suffix = "") {
    checkString(suffix, "suffix");
    const { start, end } = lastSegment(path);
    const name = path.slice(start, end);
    const isCut = name.endsWith(suffix) && (name !== suffix || path === suffix);
    return isCut ? name.slice(0, name.length - suffix.length) : name;
}

/** @param {string} path */
function extname(path) {
    const name = basename(path);
    const dot = name.lastIndexOf(".");
    return dot <= 0 || name === ".." ? "" : name.slice(dot);
}

/** @param {string} path */
function parse(path) {
    const { start } = lastSegment(path);
    const root = isAbsolute(path) ? "/" : "";
    const [base, ext] = [basename(path), extname(path)];
    const dir = start > 1 ? path.slice(0, start - 1) : root;
    return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
}

/** @param {Partial<ReturnType<typeof parse>>} parts */
function format(parts) {
    if (typeof parts !== "object" || parts === null) {
        throw require("../errors/index.js").invalidType("pathObject", "of type object", parts);
    }
    const { root, dir, base, name, ext } = parts;
    const file = base || `${name || ""}${ext && !ext.startsWith(".") ? "." : ""}${ext || ""}`;
    const folder = dir || root || "";
    return folder === "" || folder === root ? folder + file : `${folder}/${file}`;
}

/** @param {string} path */
const toNamespacedPath = (path) => path;

/** @param {string} path @param {string} pattern */
const matchesGlob = (path, pattern) => require("./glob.js").matchesGlob(path, pattern, "posix");

const api = {
    resolve,
    normalize,
    isAbsolute,
    join,
    relative,
    toNamespacedPath,
    dirname,
    basename,
    extname,
    format,
    parse,
    matchesGlob,
    sep: "/",
    delimiter: ":",
};
module.exports = Object.assign(api, {
    posix: api,
    win32: /** @type {any} */ (null),
    _makeLong: toNamespacedPath,
});
require("../lazy.js").defineLazily(api, { win32: () => require("./win32.js") }, true);
