// The synchronous operations on the contents of files. index.js derives the other forms.
const os = require("qjs:os");
const { encodingOf } = require("../buffer/encodings.js");
const { checkCall, checkInteger } = require("../errors/index.js");
const {
    constants,
    toBytes,
    toDescriptor,
    toFlags,
    toMode,
    toOptions,
    toPath,
} = require("./arguments.js");
const native = require("../native.js");

/** @param {unknown} file @param {unknown} [flags] @param {unknown} [mode] */
function open(file, flags, mode) {
    const path = toPath(file);
    return checkCall(os.open(path, toFlags(flags ?? "r"), toMode(mode ?? 0o666)), "open", path);
}

/** @param {unknown} descriptor */
function close(descriptor) {
    checkCall(os.close(toDescriptor(descriptor)), "close");
}

/**
 * Opens a path for the length of an action, or uses a descriptor as it is.
 * @template T
 * @param {any} file
 * @param {unknown} flags
 * @param {unknown} mode
 * @param {(descriptor: number) => T} action
 */
function withDescriptor(file, flags, mode, action) {
    if (typeof (file?.fd ?? file) === "number") {
        return action(toDescriptor(file.fd ?? file));
    }
    const descriptor = open(file, flags, mode);
    try {
        return action(descriptor);
    } finally {
        os.close(descriptor);
    }
}

/** @param {unknown} buffer @param {any[]} rest An offset, a length and a position, or an object of them. */
function selectRange(buffer, rest) {
    const bytes = toBytes(buffer, undefined, "buffer");
    const [first, second, third] = rest;
    const range =
        typeof first === "object" && first
            ? first
            : { offset: first, length: second, position: third };
    const offset = checkInteger(range.offset ?? 0, "offset", 0, bytes.length);
    const length = checkInteger(
        range.length ?? bytes.length - offset,
        "length",
        0,
        bytes.length - offset,
    );
    return {
        bytes: bytes.subarray(offset, offset + length),
        position: Number(range.position ?? -1),
    };
}

/** @param {unknown} descriptor @param {unknown} buffer @param {unknown[]} rest */
function read(descriptor, buffer, ...rest) {
    const { bytes, position } = selectRange(buffer, rest);
    return checkCall(native.read(toDescriptor(descriptor), bytes, position), "read");
}

/** @param {unknown} descriptor @param {unknown} data @param {unknown[]} rest For a string, a position and an encoding. */
function write(descriptor, data, ...rest) {
    const { bytes, position } =
        typeof data === "string"
            ? { bytes: toBytes(data, rest[1]), position: Number(rest[0] ?? -1) }
            : selectRange(data, rest);
    return checkCall(native.write(toDescriptor(descriptor), bytes, position), "write");
}

/** @param {unknown} file @param {unknown} [options] @returns {any} */
function readFile(file, options) {
    const { encoding, flag } = toOptions(options);
    return withDescriptor(file, flag, undefined, (descriptor) => {
        if (encoding && encodingOf(encoding).name === "utf8") {
            return checkCall(native.readToEnd(descriptor, true), "read");
        }
        const bytes = require("../buffer/index.js").Buffer.from(
            checkCall(native.readToEnd(descriptor, false), "read"),
        );
        return encoding ? bytes.toString(encoding) : bytes;
    });
}

/** @param {unknown} file @param {unknown} data @param {unknown} [options] */
function writeFile(file, data, options) {
    const { encoding, flag, mode } = toOptions(options);
    const bytes = toBytes(data, encoding);
    withDescriptor(file, flag ?? "w", mode, (descriptor) => write(descriptor, bytes));
}

/** @param {unknown} file @param {unknown} data @param {unknown} [options] */
function appendFile(file, data, options) {
    writeFile(file, data, { flag: "a", ...toOptions(options) });
}

/** @param {unknown} source @param {unknown} destination @param {number} mode */
function copyFile(source, destination, mode = 0) {
    const [from, to] = [toPath(source, "src"), toPath(destination, "dest")];
    /** @template T @param {T} result */
    const check = (result) => checkCall(result, "copyfile", from, to);
    const [, permissions] = /** @type {number[]} */ (check(native.stat(from, true)));
    // All of it is read first, so that copying a file onto itself loses nothing.
    const bytes = readFile(from);
    const output = check(
        os.open(to, toFlags(mode & constants.COPYFILE_EXCL ? "wx" : "w"), permissions),
    );
    const written = native.write(output, bytes, -1);
    os.close(output);
    check(written);
    native.chmod(to, permissions & 0o7777);
}

/** @param {unknown} descriptor @param {number} length */
function ftruncate(descriptor, length = 0) {
    checkCall(native.ftruncate(toDescriptor(descriptor), Math.max(length, 0)), "ftruncate");
}

/** @param {unknown} file @param {number} [length] */
function truncate(file, length) {
    withDescriptor(file, "r+", undefined, (descriptor) => ftruncate(descriptor, length));
}

/** @param {unknown} descriptor */
function fsync(descriptor) {
    checkCall(native.fsync(toDescriptor(descriptor)), "fsync");
}

module.exports = {
    appendFile,
    close,
    copyFile,
    fdatasync: fsync,
    fsync,
    ftruncate,
    open,
    read,
    readFile,
    truncate,
    write,
    writeFile,
};
