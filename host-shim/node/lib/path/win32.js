// path.win32.
const win32 = require("../npm/windows-path.bundle.js");

const { format } = win32;

/** The package follows a Node that did not yet add the dot. @param {any} parts */
win32.format = (parts) =>
    format(parts?.ext && !parts.ext.startsWith(".") ? { ...parts, ext: `.${parts.ext}` } : parts);
win32.posix = require("./index.js");

module.exports = require("../module/lacking.js").complete("path/win32", win32);
