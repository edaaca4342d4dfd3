// fs.createReadStream and fs.createWriteStream.
const os = require("qjs:os");
const { Buffer } = require("../buffer/index.js");
const { toOptions, toPath } = require("./arguments.js");
const files = require("./files.js");
const { afterOperation } = require("../loop.js");
const { Readable } = require("../stream/readable.js");
const { Writable } = require("../stream/writable.js");

/** A failure to open is an event, not an exception. @param {any} stream @param {unknown} path @param {Record<string, any>} options */
function openFor(stream, path, { fd, flags, mode }) {
    stream.path = fd === undefined ? toPath(path) : undefined;
    try {
        stream.fd = fd ?? files.open(path, flags, mode);
    } catch (error) {
        afterOperation(() => stream.destroy(error));
        return error;
    }
    afterOperation(() => {
        stream.emit("open", stream.fd);
        stream.emit("ready");
    });
    return null;
}

/** @param {unknown} path @param {unknown} [options] */
function createReadStream(path, options) {
    const settings = toOptions(options);
    const { encoding, start, end = Infinity, highWaterMark = 65536, autoClose = true } = settings;
    let isWanted = false;
    let isScheduled = false;
    const readChunk = () => {
        isScheduled = false;
        if (!isWanted || stream.fd === null) {
            return;
        }
        const position = (start ?? 0) + stream.bytesRead;
        const chunk = Buffer.alloc(Math.max(0, Math.min(highWaterMark, end + 1 - position)));
        let count;
        try {
            count = files.read(
                stream.fd,
                chunk,
                0,
                chunk.length,
                start === undefined ? null : position,
            );
        } catch (error) {
            stream.destroy(error);
            return;
        }
        stream.bytesRead += count;
        stream.push(count > 0 ? chunk.subarray(0, count) : null);
    };
    /** @type {any} */
    const stream = new Readable({
        demand(wanted) {
            isWanted = wanted;
            if (wanted && !isScheduled) {
                isScheduled = true;
                afterOperation(readChunk);
            }
        },
        close: () => autoClose && stream.fd !== null && os.close(stream.fd),
    });
    Object.assign(stream, { fd: null, bytesRead: 0, close: () => stream.destroy() });
    openFor(stream, path, settings);
    return encoding ? stream.setEncoding(encoding) : stream;
}

class WriteStream extends Writable {
    /** @param {unknown} path @param {Record<string, any>} options */
    constructor(path, options) {
        super(null, options.encoding);
        this.autoClose = options.autoClose ?? true;
        const failure = openFor(this, path, { flags: "w", ...options });
        if (failure) {
            this.destroy(failure);
        }
    }

    /** @param {Function} [callback] */
    close(callback) {
        return (callback ? this.once("close", callback) : this).end();
    }

    _close() {
        if (this.autoClose && this.fd !== null) {
            os.close(this.fd);
        }
    }

    /** @param {() => void} callback */
    _later(callback) {
        afterOperation(callback);
    }
}

/** @param {unknown} path @param {unknown} [options] */
const createWriteStream = (path, options) => new WriteStream(path, toOptions(options));

module.exports = { createReadStream, createWriteStream };
