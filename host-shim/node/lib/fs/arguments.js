// Checks and converts the arguments of the fs functions.
const { bytesOf, encodingOf, findEncoding } = require("../buffer/encodings.js");
const { checkInteger, checkObject, checkSignal } = require("../errors/checks.js");
const { invalidType, invalidValue, pathText } = require("../errors/index.js");
const { classOf } = require("../native.js");
const { constants } = require("./constants.js");

/** @typedef {import("../native.js").Path} Path */

/** Bytes stay bytes, since a name need not be UTF-8. @param {any} path @returns {Path} */
function toPath(path, name = "path") {
    if (typeof path !== "string" && classOf(path) !== "Uint8Array") {
        const { fileURLToPath, isUrl } = require("../url/file-url.js");
        if (!isUrl(path)) {
            throw invalidType(name, "of type string or an instance of Buffer or URL", path);
        }
        path = fileURLToPath(path);
    }
    if (path.includes(typeof path === "string" ? "\0" : 0)) {
        throw invalidValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
    }
    return path;
}

/** @param {Path} path @returns {Uint8Array} */
const pathBytes = (path) => (typeof path === "string" ? encodingOf("utf8").encode(path) : path);

/** @param {Path[]} parts @returns {Path} */
const concatPaths = (...parts) =>
    parts.every((part) => typeof part === "string")
        ? parts.join("")
        : require("../buffer/index.js").Buffer.concat(parts.map(pathBytes));

/** @param {Path} folder @param {Path} name */
const childPath = (folder, name) =>
    concatPaths(folder, pathText(folder).endsWith("/") ? "" : "/", name);

/** A name as the caller asked for it. @param {Path} name @param {string} [encoding] @returns {any} */
function encodeName(name, encoding) {
    if (!encoding || encoding === "utf8") {
        return pathText(name);
    }
    const bytes = require("../buffer/index.js").Buffer.from(pathBytes(name));
    return encoding === "buffer" ? bytes : bytes.toString(encoding);
}

/** @param {unknown} descriptor */
const toDescriptor = (descriptor) => checkInteger(descriptor, "fd", 0, 2 ** 31 - 1);

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
/** @type {Record<string, number>} */
const FLAG_BITS = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };
const FLAG_NAMES = ["r", "rs", "sr", "w", "wx", "xw", "a", "ax", "xa", "as", "sa"];

/** @param {any} flags Such as "r" or "wx+", or a number. */
function toFlags(flags) {
    if (typeof flags === "number") {
        return checkInteger(flags, "flags", -(2 ** 31), 2 ** 31 - 1);
    }
    const isBothWays = typeof flags === "string" && flags.endsWith("+");
    if (!FLAG_NAMES.includes(isBothWays ? flags.slice(0, -1) : flags)) {
        throw invalidValue("flags", flags);
    }
    const oneWay = flags.includes("r") ? O_RDONLY : O_WRONLY;
    return [...flags].reduce(
        (all, letter) => all | (FLAG_BITS[letter] ?? 0),
        isBothWays ? O_RDWR : oneWay,
    );
}

/** @param {unknown} mode A number, or octal digits. */
function toMode(mode, name = "mode") {
    if (typeof mode === "string" && !/^[0-7]+$/.test(mode)) {
        throw invalidValue(name, mode, "must be a 32-bit unsigned integer or an octal string");
    }
    return checkInteger(typeof mode === "string" ? parseInt(mode, 8) : mode, name, 0, 2 ** 32 - 1);
}

/** The mode of `access` or `copyFile`. @param {unknown} mode */
function toModeBits(mode) {
    if (typeof (mode ?? 0) !== "number") {
        throw invalidType("mode", "of type integer", mode);
    }
    return checkInteger(Math.trunc(Number(mode ?? 0)), "mode", 0, 7);
}

/** An option that is undefined counts as absent, so read each with `??`. @param {any} options An object, or only an encoding. @returns {Record<string, any>} */
function toOptions(options) {
    if (options === undefined || options === null || typeof options === "function") {
        return {};
    }
    const all = typeof options === "string" ? { encoding: options } : options;
    if (typeof all !== "object") {
        throw invalidType("options", "one of type string or object", options);
    }
    if (all.encoding && all.encoding !== "buffer" && !findEncoding(all.encoding)) {
        throw invalidValue("encoding", all.encoding, "is invalid encoding");
    }
    checkSignal(all.signal);
    return all;
}

const VIEWS = "an instance of Buffer, TypedArray, or DataView";

/** @param {unknown} view */
function toView(view, name = "buffer", expected = VIEWS) {
    if (!ArrayBuffer.isView(view)) {
        throw invalidType(name, expected, view);
    }
    return bytesOf(view);
}

/** @param {unknown} data @param {unknown} [encoding] */
const toBytes = (data, encoding, name = "data") =>
    typeof data === "string"
        ? encodingOf(encoding).encode(data)
        : toView(data, name, `of type string or ${VIEWS}`);

/** @param {any[]} rest An offset, a length and a position, or an object of them. */
function rangeOf([first, length, position]) {
    const isObject = typeof first === "object" && first !== null;
    return isObject && length === undefined
        ? checkObject(first, "options")
        : { offset: first, length, position };
}

/** In seconds. @param {any} time */
function toTimestamp(time, name = "time") {
    if (typeof time === "string" && !Number.isNaN(Number(time))) {
        return Number(time);
    }
    if (Number.isFinite(time)) {
        return time < 0 ? Date.now() / 1000 : time;
    }
    if (classOf(time) !== "Date") {
        throw invalidType(name, "an instance of Date or an Time in seconds", time);
    }
    return time.getTime() / 1000;
}

module.exports = {
    childPath,
    concatPaths,
    encodeName,
    rangeOf,
    toBytes,
    toDescriptor,
    toFlags,
    toMode,
    toModeBits,
    toOptions,
    toPath,
    toTimestamp,
    toView,
};
