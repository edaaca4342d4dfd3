// path.win32: the package's, with what Node has changed since the release that it follows.
const win32 = require("../npm/windows-path.bundle.js");

const { format, normalize, toNamespacedPath } = win32;

/** An extension gets its dot if it has none. @param {any} parts */
win32.format = (parts) =>
    format(parts?.ext && parts.ext[0] !== "." ? { ...parts, ext: `.${parts.ext}` } : parts);

/** A relative path must not come out as one that Windows reads as on a drive. @param {string} path */
win32.normalize = (path) => {
    const normal = normalize(path);
    const isRelative = path.length > 1 && !/^([a-z]:|[\\/])/i.test(path);
    const mayNameDrive = /^[a-z]:/i.test(normal) || /:([\\/]|$)/.test(path);
    return isRelative && mayNameDrive ? `.\\${normal}` : normal;
};

/** A path that takes no prefix is still resolved. @param {unknown} path */
win32.toNamespacedPath = win32._makeLong = (path) =>
    typeof path === "string" && path !== "" && win32.resolve(path).length > 2
        ? toNamespacedPath(win32.resolve(path))
        : path;

/** @param {unknown} path @param {unknown} pattern */
win32.matchesGlob = (path, pattern) => require("./glob.js").matchesGlob(path, pattern, "win32");
win32.posix = require("./index.js");

module.exports = win32;
