// The synchronous operations on the contents of files. index.js derives the other forms.
const { encodingOf } = require("../buffer/encodings.js");
const checks = require("../errors/checks.js");
const {
    checkCall,
    codedError,
    invalidType,
    invalidValue,
    outOfRange,
} = require("../errors/index.js");
const native = require("../native.js");
const convert = require("./arguments.js");
const { constants, errnos, linux } = require("./constants.js");

const { checkInteger } = checks;
const { rangeOf, toBytes, toDescriptor, toOptions, toPath } = convert;
const { system } = native;
const COPY_CHUNK = 1 << 20;
const LARGEST_FILE = 2 ** 31 - 1;

/** @param {unknown} file @param {unknown} [flags] @param {unknown} [mode] */
function open(file, flags, mode) {
    const path = toPath(file);
    const bits = convert.toFlags(flags ?? "r") | linux.O_CLOEXEC;
    return checkCall(system.open(path, bits, convert.toMode(mode ?? 0o666)), "open", path);
}

/** @param {string} syscall */
const onDescriptor = (syscall) => (/** @type {unknown} */ descriptor) =>
    void checkCall(system[syscall](toDescriptor(descriptor)), syscall);
const close = onDescriptor("close");
const fsync = onDescriptor("fsync");

/**
 * Opens a path for the length of an action, or uses a descriptor as it is.
 * @template T
 * @param {any} file
 * @param {unknown} flags
 * @param {unknown} mode
 * @param {(descriptor: number) => T} action
 */
function withDescriptor(file, flags, mode, action) {
    if (file === (typeof file === "number" && file | 0)) {
        return action(toDescriptor(file));
    }
    const descriptor = open(file, flags, mode);
    try {
        return action(descriptor);
    } finally {
        system.close(descriptor);
    }
}

/** @param {unknown} position */
function toReadPosition(position) {
    if (typeof position === "bigint") {
        if (position < -(2n ** 63n) || position >= 2n ** 63n) {
            throw outOfRange("position", `>= ${-(2n ** 63n)} && <= ${2n ** 63n - 1n}`, position);
        }
        return Math.min(Number(position), Number.MAX_SAFE_INTEGER);
    }
    if (typeof position !== "number") {
        throw invalidType("position", "of type bigint or integer", position);
    }
    return checkInteger(position, "position", -1);
}

/** Anything but a position means the descriptor's own. @param {unknown} position */
const toWritePosition = (position) => (Number.isSafeInteger(position) ? Number(position) : -1);

/** @param {unknown} descriptor @param {unknown} buffer @param {unknown[]} rest */
function read(descriptor, buffer, ...rest) {
    const file = toDescriptor(descriptor);
    const bytes = convert.toView(buffer);
    if (rest.length === 1 && rest[0] !== undefined && rest[0] !== null) {
        checks.checkObject(rest[0], "options");
    }
    const range = rangeOf(rest);
    const offset = checkInteger(range.offset ?? 0, "offset", 0);
    const length = (range.length === undefined ? bytes.length - offset : range.length) | 0;
    if (length === 0) {
        return 0;
    }
    if (bytes.length === 0) {
        throw invalidValue("buffer", buffer, "is empty and cannot be written");
    }
    if (length < 0 || offset + length > bytes.length) {
        throw outOfRange("length", length < 0 ? ">= 0" : `<= ${bytes.length - offset}`, length);
    }
    const position = toReadPosition(range.position ?? -1);
    return checkCall(native.read(file, bytes.subarray(offset, offset + length), position), "read");
}

/** @param {unknown} descriptor @param {unknown} data @param {unknown[]} rest For a string, a position and an encoding. */
function write(descriptor, data, ...rest) {
    const file = toDescriptor(descriptor);
    if (typeof data === "string") {
        const encoding = require("../buffer/encodings.js").findEncoding(rest[1])?.name;
        if (encoding === "hex" && data.length % 2 !== 0) {
            throw invalidValue(
                "encoding",
                encoding,
                `is invalid for data of length ${data.length}`,
            );
        }
        const bytes = toBytes(data, encoding);
        return checkCall(native.write(file, bytes, toWritePosition(rest[0])), "write");
    }
    const bytes = toBytes(data, undefined, "buffer");
    const range = rangeOf(rest);
    const offset = checkInteger(range.offset ?? 0, "offset", 0);
    const length = typeof range.length === "number" ? range.length : bytes.length - offset;
    if (offset > bytes.length) {
        throw outOfRange("offset", `<= ${bytes.length}`, offset);
    }
    if (length < 0 || offset + length > bytes.length) {
        throw outOfRange("length", length < 0 ? ">= 0" : `<= ${bytes.length - offset}`, length);
    }
    const part = bytes.subarray(offset, offset + checkInteger(length, "length", 0, LARGEST_FILE));
    return checkCall(native.write(file, part, toWritePosition(range.position)), "write");
}

/** @param {"read" | "write"} syscall */
const inParts =
    (syscall) =>
    (/** @type {unknown} */ descriptor, /** @type {any} */ views, /** @type {unknown} */ start) => {
        const file = toDescriptor(descriptor);
        if (!Array.isArray(views) || !views.every(ArrayBuffer.isView)) {
            throw invalidType("buffers", "an ArrayBufferView[]", views);
        }
        const position = toWritePosition(start);
        let total = 0;
        for (const bytes of views.map((view) => convert.toView(view))) {
            const at = position < 0 ? -1 : position + total;
            const count = checkCall(native[syscall](file, bytes, at), syscall);
            total += count;
            if (count < bytes.length) {
                break;
            }
        }
        return total;
    };

/** @param {unknown} file @param {unknown} [options] @returns {any} */
function readFile(file, options) {
    const { encoding, flag } = toOptions(options);
    return withDescriptor(file, flag, undefined, (descriptor) => {
        const [, , , , , , , , size] = /** @type {number[]} */ (
            checkCall(native.stat(descriptor, true), "fstat")
        );
        if (size > LARGEST_FILE) {
            const message = `File size (${size}) is greater than 2 GiB`;
            throw codedError(RangeError, "ERR_FS_FILE_TOO_LARGE", message);
        }
        if (encoding && encodingOf(encoding).name === "utf8") {
            return checkCall(native.readToEnd(descriptor, true), "read");
        }
        const contents = checkCall(native.readToEnd(descriptor, false), "read");
        const bytes = require("../buffer/index.js").Buffer.from(contents);
        return encoding ? bytes.toString(encoding) : bytes;
    });
}

/** @param {string} usualFlag */
const writerOf =
    (usualFlag) =>
    (/** @type {unknown} */ file, /** @type {unknown} */ data, /** @type {unknown} */ options) => {
        const { encoding, flag, flush, mode } = toOptions(options);
        const bytes = toBytes(data, encoding);
        checks.checkBoolean(flush ?? false, "options.flush");
        withDescriptor(file, flag || usualFlag, mode, (descriptor) => {
            write(descriptor, bytes);
            if (flush) {
                fsync(descriptor);
            }
        });
    };

/** @param {number} input @param {number} output @param {<T>(result: T) => any} check */
function copyContents(input, output, check) {
    const [device, mode, , , , , , inode, size] = check(native.stat(input, true, true));
    const [otherDevice, otherMode, , , , , , otherInode] = check(native.stat(output, true, true));
    if (device === otherDevice && inode === otherInode) {
        return;
    }
    if ((Number(otherMode) & constants.S_IFMT) === constants.S_IFREG) {
        // The mode comes first, so that private contents are never in a file that others may open.
        check(system.fchmod(output, Number(mode) & 0o7777));
        check(system.ftruncate(output, 0));
    }
    const chunk = new Uint8Array(Math.min(Number(size) + 4096, COPY_CHUNK));
    for (let count; (count = check(native.read(input, chunk, -1))) > 0; ) {
        check(native.write(output, chunk.subarray(0, count), -1));
    }
}

/** @param {unknown} source @param {unknown} destination @param {unknown} [mode] */
function copyFile(source, destination, mode) {
    const [from, to] = [toPath(source, "src"), toPath(destination, "dest")];
    const bits = convert.toModeBits(mode);
    /** @type {<T>(result: T) => any} */
    const check = (result) => checkCall(result, "copyfile", from, to);
    const [, permissions] = check(native.stat(from, true));
    check((permissions & constants.S_IFMT) === constants.S_IFDIR && -errnos.EISDIR);
    check(bits & constants.COPYFILE_FICLONE_FORCE && -errnos.ENOTSUP);
    const exclusive = bits & constants.COPYFILE_EXCL && constants.O_EXCL;
    const flags = constants.O_WRONLY | constants.O_CREAT | linux.O_CLOEXEC | exclusive;
    const input = check(system.open(from, linux.O_CLOEXEC, 0));
    const output = system.open(to, flags, permissions);
    try {
        copyContents(input, check(output), check);
    } finally {
        system.close(input);
        system.close(output);
    }
}

/** @param {unknown} descriptor @param {unknown} length */
function ftruncate(descriptor, length = 0) {
    const size = Math.max(checkInteger(length, "len"), 0);
    checkCall(system.ftruncate(toDescriptor(descriptor), size), "ftruncate");
}

/** @param {unknown} file @param {unknown} length */
function truncate(file, length = 0) {
    checkInteger(length, "len");
    if (typeof file === "number") {
        const message =
            "Using fs.truncate with a file descriptor is deprecated. Please use fs.ftruncate with a file descriptor instead.";
        require("../process/warnings.js").deprecateOnce(message, "DEP0081");
    }
    withDescriptor(file, "r+", undefined, (descriptor) => ftruncate(descriptor, length));
}

module.exports = {
    appendFile: writerOf("a"),
    close,
    copyFile,
    fdatasync: onDescriptor("fdatasync"),
    fsync,
    ftruncate,
    open,
    read,
    readFile,
    readv: inParts("read"),
    truncate,
    write,
    writeFile: writerOf("w"),
    writev: inParts("write"),
};
