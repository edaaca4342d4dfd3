// Checks and converts the arguments of the fs functions, and holds their constants.
const { bytesOf, encodingOf, findEncoding } = require("../buffer/encodings.js");
const { checkInteger, invalidType, invalidValue } = require("../errors/index.js");

/** Only those that are the same on x86-64 and arm64. */
const constants = {
    F_OK: 0,
    X_OK: 1,
    W_OK: 2,
    R_OK: 4,
    O_RDONLY: 0,
    O_WRONLY: 1,
    O_RDWR: 2,
    O_CREAT: 0o100,
    O_EXCL: 0o200,
    O_NOCTTY: 0o400,
    O_TRUNC: 0o1000,
    O_APPEND: 0o2000,
    O_NONBLOCK: 0o4000,
    O_SYNC: 0o4010000,
    S_IFMT: 0o170000,
    S_IFSOCK: 0o140000,
    S_IFLNK: 0o120000,
    S_IFREG: 0o100000,
    S_IFBLK: 0o60000,
    S_IFDIR: 0o40000,
    S_IFCHR: 0o20000,
    S_IFIFO: 0o10000,
    S_IRWXU: 0o700,
    S_IRUSR: 0o400,
    S_IWUSR: 0o200,
    S_IXUSR: 0o100,
    S_IRWXG: 0o70,
    S_IRGRP: 0o40,
    S_IWGRP: 0o20,
    S_IXGRP: 0o10,
    S_IRWXO: 0o7,
    S_IROTH: 0o4,
    S_IWOTH: 0o2,
    S_IXOTH: 0o1,
    COPYFILE_EXCL: 1,
};

/** @param {any} path A string, bytes or a file: URL. @param {string} name @returns {string} */
function toPath(path, name = "path") {
    if (path instanceof Uint8Array) {
        path = encodingOf("utf8").decode(path);
    } else if (path?.href && path.protocol) {
        path = require("../url/file-url.js").fileURLToPath(path.href);
    }
    if (typeof path !== "string") {
        throw invalidType(name, "of type string or an instance of Buffer or URL", path);
    }
    if (path.includes("\0")) {
        throw invalidValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
    }
    return path;
}

/** @param {unknown} descriptor */
const toDescriptor = (descriptor) => checkInteger(descriptor, "fd", 0, 2 ** 31 - 1);

/** @param {unknown} flags Such as "r" or "wx+", or a number. */
function toFlags(flags) {
    if (typeof flags === "number") {
        return flags;
    }
    const text = String(flags);
    if (!/^(rs?|sr|[wa]x?|x[wa]|as|sa)\+?$/.test(text)) {
        throw invalidValue("flags", flags);
    }
    const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
    /** @type {Record<string, number>} */
    const bits = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };
    const oneWay = text.includes("r") ? O_RDONLY : O_WRONLY;
    return [...text].reduce(
        (all, letter) => all | (bits[letter] ?? 0),
        text.endsWith("+") ? O_RDWR : oneWay,
    );
}

/** @param {unknown} mode A number, or octal digits. */
const toMode = (mode) =>
    checkInteger(
        typeof mode === "string" && /^[0-7]+$/.test(mode) ? parseInt(mode, 8) : mode,
        "mode",
        0,
        2 ** 32 - 1,
    );

/** @param {any} options An object, or only an encoding. @returns {Record<string, any>} */
function toOptions(options) {
    const all = typeof options === "string" ? { encoding: options } : (options ?? {});
    if (all.encoding && all.encoding !== "buffer" && !findEncoding(all.encoding)) {
        throw invalidValue("encoding", all.encoding, "is invalid encoding");
    }
    return all;
}

/** @param {unknown} data @param {unknown} [encoding] @param {string} name */
function toBytes(data, encoding, name = "data") {
    if (typeof data === "string") {
        return encodingOf(encoding).encode(data);
    }
    if (!ArrayBuffer.isView(data)) {
        throw invalidType(
            name,
            "of type string or an instance of Buffer, TypedArray, or DataView",
            data,
        );
    }
    return bytesOf(data);
}

module.exports = { constants, toBytes, toDescriptor, toFlags, toMode, toOptions, toPath };
