// The FileHandle of fs/promises.
const { checkBoolean, checkNotAborted, checkObject } = require("../errors/checks.js");
const EventEmitter = require("../events/index.js");
const { defineValue } = require("../lazy.js");
const { rangeOf, toBytes, toOptions } = require("./arguments.js");
const files = require("./files.js");
const { TRANSFERS, later, nameTransfer } = require("./later.js");
const metadata = require("./metadata.js");

/** @param {any} handle @param {string} syscall */
function descriptorOf(handle, syscall) {
    if (handle.fd === -1) {
        throw Object.assign(new Error("file closed"), { code: "EBADF", syscall });
    }
    return handle.fd;
}

/** @param {any} data */
const isInPieces = (data) =>
    typeof data !== "string" &&
    !ArrayBuffer.isView(data) &&
    Boolean(data?.[Symbol.iterator] ?? data?.[Symbol.asyncIterator]);

/**
 * writeFile and appendFile, which also take an iterable or a stream.
 * @param {unknown} file
 * @param {any} data
 * @param {unknown} options
 * @param {string} usualFlag
 */
async function writeAll(file, data, options, usualFlag) {
    const { encoding, flag, flush, mode, signal } = toOptions(options);
    checkBoolean(flush ?? false, "options.flush");
    const pieces = isInPieces(data) ? data : [toBytes(data, encoding)];
    checkNotAborted(signal);
    const isOwn = !(file instanceof FileHandle);
    const descriptor = isOwn
        ? files.open(file, flag || usualFlag, mode)
        : descriptorOf(file, "write");
    try {
        if (Array.isArray(pieces)) {
            pieces.forEach((piece) => files.write(descriptor, toBytes(piece, encoding)));
        } else {
            for await (const piece of pieces) {
                checkNotAborted(signal);
                files.write(descriptor, toBytes(piece, encoding));
            }
        }
        await later(() => flush && files.fsync(descriptor), signal);
    } finally {
        if (isOwn) {
            files.close(descriptor);
        }
    }
}

class FileHandle extends EventEmitter {
    #descriptor;

    /** @param {number} descriptor */
    constructor(descriptor) {
        super();
        this.#descriptor = descriptor;
    }

    get fd() {
        return this.#descriptor;
    }

    /** @param {any} [first] A buffer, or an object of all the arguments. @param {unknown[]} rest */
    read(first, ...rest) {
        return later(() => {
            const isBuffer = ArrayBuffer.isView(first);
            const options = isBuffer ? { buffer: first } : checkObject(first ?? {}, "options");
            const { buffer = require("../buffer/index.js").Buffer.alloc(16384) } = options;
            const { offset, length, position } = isBuffer ? rangeOf(rest) : options;
            const range = [offset, length ?? undefined, position];
            return { bytesRead: files.read(descriptorOf(this, "read"), buffer, ...range), buffer };
        });
    }

    /** @param {any} [options] */
    readFile(options) {
        return later(() => files.readFile(descriptorOf(this, "read"), options), options?.signal);
    }

    /** @param {unknown} data @param {unknown} [options] */
    writeFile(data, options) {
        return writeAll(this, data, options, "w");
    }

    /** @param {unknown} data @param {unknown} [options] */
    appendFile(data, options) {
        return writeAll(this, data, options, "a");
    }

    /** @param {object} [options] */
    createReadStream(options) {
        return require("./streams.js").createReadStream(undefined, { ...options, fd: this });
    }

    /** @param {object} [options] */
    createWriteStream(options) {
        return require("./streams.js").createWriteStream(undefined, { ...options, fd: this });
    }

    /** @param {object} [options] */
    readLines(options) {
        const input = this.createReadStream(options);
        return require("../readline/index.js").createInterface({ input, crlfDelay: Infinity });
    }

    readableWebStream() {
        const input = this.createReadStream({ autoClose: false });
        return require("../stream/index.js").Readable.toWeb(input);
    }

    // A field, since programs pass it on without its object.
    close = () => {
        const descriptor = this.#descriptor;
        if (descriptor < 0) {
            return Promise.resolve();
        }
        this.#descriptor = -1;
        const closed = later(() => files.close(descriptor));
        this.emit("close");
        return closed;
    };

    [Symbol.asyncDispose]() {
        return this.close();
    }
}

/** The methods that are one operation on the descriptor. */
const PLAIN_METHODS = {
    chmod: "fchmod",
    chown: "fchown",
    datasync: "fdatasync",
    readv: "readv",
    stat: "fstat",
    sync: "fsync",
    truncate: "ftruncate",
    utimes: "futimes",
    write: "write",
    writev: "writev",
};
for (const [name, syscall] of Object.entries(PLAIN_METHODS)) {
    const operation = Reflect.get({ ...files, ...metadata }, syscall);
    /** @this {FileHandle} @param {unknown[]} args */
    const method = function (...args) {
        return later(() => {
            const result = operation(descriptorOf(this, syscall), ...args);
            return name in TRANSFERS ? nameTransfer(name, result, args[0]) : result;
        });
    };
    defineValue(FileHandle.prototype, name, method);
}

module.exports = { FileHandle, writeAll };
