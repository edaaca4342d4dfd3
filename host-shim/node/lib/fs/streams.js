// fs.ReadStream and fs.WriteStream. They are plain functions that work through the members of the
// fs module, since graceful-fs and its like call and patch them.
const { Buffer } = require("../buffer/index.js");
const { checkBoolean, checkFunction, checkInteger } = require("../errors/checks.js");
const { codedError, invalidType, outOfRange } = require("../errors/index.js");
const { nextTick } = require("../loop.js");
const streams = require("../stream/index.js");
const { toDescriptor, toOptions, toPath } = require("./arguments.js");
const fs = require("./index.js");

const { Readable, Writable, finished } = streams;

/** @typedef {(error?: unknown, ...results: any[]) => void} Callback */

/** A stream gives up after this many writes in a row that made no progress. */
const MOST_STALLS = 5;

/** @type {WeakMap<object, { fs: any, isBusy: boolean, whenIdle?: Callback }>} */
const states = new WeakMap();
/** @param {object} stream @returns {any} */
const stateOf = (stream) => states.get(stream);

/** The stream's operations, on a FileHandle. @param {any} handle */
function operationsOn(handle) {
    /** @param {string} name @param {string} [counted] */
    const through =
        (name, counted = "") =>
        (/** @type {any[]} */ _, /** @type {any[]} */ ...args) => {
            const callback = args.pop();
            handle[name](...args).then(
                (/** @type {any} */ result) =>
                    nextTick(() => callback(null, result?.[counted], args[0])),
                (/** @type {unknown} */ error) => nextTick(() => callback(error)),
            );
        };
    return {
        close: through("close"),
        fsync: through("sync"),
        read: through("read", "bytesRead"),
        write: through("write", "bytesWritten"),
        writev: through("writev", "bytesWritten"),
    };
}

/** Returns the options for the base class. @param {any} stream @param {unknown} path @param {unknown} given @param {string} usualFlags */
function prepare(stream, path, given, usualFlags) {
    /** Inherited options count too. @type {Record<string, any>} */
    const options = {};
    const source = toOptions(given);
    for (const name in source) {
        options[name] = source[name];
    }
    const { fd = null, autoClose = true, start } = options;
    const state = { fs: options.fs || fs, isBusy: false };
    states.set(stream, state);
    stream.fd = null;
    if (fd === null) {
        checkFunction(state.fs.open, "options.fs.open");
        stream.path = toPath(path);
        stream.flags = options.flags ?? usualFlags;
        stream.mode = options.mode ?? 0o666;
    } else if (typeof fd === "number") {
        stream.fd = toDescriptor(fd);
    } else if (!(fd instanceof require("./file-handle.js").FileHandle)) {
        throw invalidType("options.fd", "of type number or an instance of FileHandle", fd);
    } else if (options.fs) {
        const message = "The FileHandle with fs method is not implemented";
        throw codedError(Error, "ERR_METHOD_NOT_IMPLEMENTED", message);
    } else {
        state.fs = operationsOn(fd);
        stream.fd = toDescriptor(fd.fd);
        fd.once("close", () => stream.close());
    }
    if (autoClose) {
        checkFunction(state.fs.close, "options.fs.close");
    }
    stream.start = start;
    stream.pos = start === undefined ? undefined : checkInteger(start, "start", 0);
    options.autoDestroy = autoClose;
    return options;
}

/** @this {any} @param {Callback} callback */
function construct(callback) {
    if (typeof this.fd === "number") {
        callback();
    } else if (this.open !== ownOpen) {
        awaitPatchedOpen(this, callback);
    } else {
        /** @type {Callback} */
        const opened = (error, descriptor) => {
            if (error) {
                callback(error);
                return;
            }
            this.fd = descriptor;
            callback();
            this.emit("open", descriptor);
            this.emit("ready");
        };
        stateOf(this).fs.open(this.path, this.flags, this.mode, opened);
    }
}

function ownOpen() {}

/** A replaced `open` tells how it went only by the event that it emits. @param {any} stream @param {Callback} callback */
function awaitPatchedOpen(stream, callback) {
    const { emit } = stream;
    stream.emit = (/** @type {string} */ name, /** @type {unknown[]} */ ...args) => {
        if (name === "open" || name === "error") {
            stream.emit = emit;
            callback(name === "error" ? args[0] : undefined);
        }
        return name === "error" || emit.call(stream, name, ...args);
    };
    stream.open();
}

/** Runs one transfer. The descriptor is not closed before it has ended. @param {any} stream @param {string} name @param {unknown[]} args @param {Callback} callback */
function transfer(stream, name, args, callback) {
    const state = stateOf(stream);
    state.isBusy = true;
    /** @type {Callback} */
    const done = (error, ...results) => {
        state.isBusy = false;
        callback(error, ...results);
        state.whenIdle?.(error);
    };
    state.fs[name](stream.fd, ...args, done);
}

/** @this {any} @param {unknown} error @param {Callback} callback */
function destroy(error, callback) {
    const state = stateOf(this);
    /** @type {Callback} */
    const close = (laterError) => {
        state.fs.close(this.fd, (/** @type {unknown} */ last) =>
            callback(last || error || laterError),
        );
        this.fd = null;
    };
    const flushAndClose = (/** @type {unknown} */ laterError) =>
        this.flush ? state.fs.fsync(this.fd, close) : close(laterError);
    if (this.fd === null) {
        callback(error);
    } else if (state.isBusy) {
        state.whenIdle = flushAndClose;
    } else {
        flushAndClose(null);
    }
}

/** @param {any} Type @param {any} Base @param {string} stateName @param {ThisType<any> & object} methods */
function derive(Type, Base, stateName, methods) {
    Object.setPrototypeOf(Type, Base);
    Object.setPrototypeOf(Type.prototype, Base.prototype);
    Object.assign(
        Type.prototype,
        { open: ownOpen, _construct: construct, _destroy: destroy },
        methods,
    );
    Object.defineProperties(Type.prototype, {
        autoClose: {
            get() {
                if (!this[stateName]) {
                    const message = `Value of "this" must be of type ${Type.name}`;
                    throw codedError(TypeError, "ERR_INVALID_THIS", message);
                }
                return this[stateName].autoDestroy;
            },
            set(value) {
                this[stateName].autoDestroy = value;
            },
        },
        pending: {
            configurable: true,
            get() {
                return this.fd === null;
            },
        },
    });
}

/** @type {any} */
const ReadStream = /** @this {any} */ function ReadStream(
    /** @type {unknown} */ path,
    /** @type {unknown} */ given,
) {
    if (!(this instanceof ReadStream)) {
        return Reflect.construct(ReadStream, [path, given]);
    }
    /** @type {any} */
    const stream = this;
    const options = prepare(stream, path, given, "r");
    checkFunction(stateOf(stream).fs.read, "options.fs.read");
    const { start, end = Infinity } = options;
    stream.end = end === Infinity ? end : checkInteger(end, "end", 0);
    if (start > end) {
        throw outOfRange("start", `<= "end" (here: ${end})`, start);
    }
    stream.bytesRead = 0;
    Readable.call(stream, { ...options, highWaterMark: options.highWaterMark ?? 65536 });
    return stream;
};

derive(ReadStream, Readable, "_readableState", {
    /** @param {number} wanted */
    _read(wanted) {
        const size = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
        if (size <= 0) {
            this.push(null);
            return;
        }
        const chunk = Buffer.allocUnsafe(size);
        transfer(this, "read", [chunk, 0, size, this.pos], (error, count) => {
            if (this.destroyed) {
                return;
            }
            if (error) {
                fail(this, error);
                return;
            }
            if (this.pos !== undefined) {
                this.pos += count;
            }
            this.bytesRead += count;
            // A copy, so that a short read does not keep the whole chunk alive.
            const bytes = count === size ? chunk : Buffer.from(chunk.subarray(0, count));
            this.push(count > 0 ? bytes : null);
        });
    },
    /** @param {Callback} [callback] */
    close(callback) {
        if (typeof callback === "function") {
            finished(this, callback);
        }
        this.destroy();
    },
});

/** Without autoClose, an error leaves the descriptor open. @param {any} stream @param {unknown} error */
function fail(stream, error) {
    if (stream.autoClose) {
        stream.destroy(error);
    } else {
        Object.assign(stream._readableState, { errored: error, errorEmitted: true });
        stream.emit("error", error);
    }
}

/** @type {any} */
const WriteStream = /** @this {any} */ function WriteStream(
    /** @type {unknown} */ path,
    /** @type {unknown} */ given,
) {
    if (!(this instanceof WriteStream)) {
        return Reflect.construct(WriteStream, [path, given]);
    }
    /** @type {any} */
    const stream = this;
    const options = prepare(stream, path, given, "w");
    const { write, writev, fsync } = stateOf(stream).fs;
    if (writev) {
        checkFunction(writev, "options.fs.writev");
    } else {
        stream._writev = null;
    }
    if (write || !writev) {
        checkFunction(write, "options.fs.write");
    } else {
        stream._write = Writable.prototype._write;
    }
    stream.flush = checkBoolean(options.flush ?? false, "options.flush");
    if (stream.flush) {
        checkFunction(fsync, "options.fs.fsync");
    }
    stream.bytesWritten = 0;
    Writable.call(stream, { ...options, decodeStrings: true });
    if (options.encoding) {
        stream.setDefaultEncoding(options.encoding);
    }
    return stream;
};

/** Goes on after a short write. @param {any} stream @param {Uint8Array[]} chunks @param {boolean} asVector @param {Callback} callback */
function writeChunks(stream, chunks, asVector, callback, stalls = 0) {
    const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    const args = asVector ? [chunks, stream.pos] : [chunks[0], 0, size, stream.pos];
    transfer(stream, asVector ? "writev" : "write", args, (error, written) => {
        const isRetried = /** @type {any} */ (error)?.code === "EAGAIN";
        if ((error && !isRetried) || stream.destroyed) {
            const message = "Cannot call write after a stream was destroyed";
            callback(error ?? codedError(Error, "ERR_STREAM_DESTROYED", message));
            return;
        }
        const count = isRetried ? 0 : written;
        stream.bytesWritten += count;
        if (stream.pos !== undefined) {
            stream.pos += count;
        }
        if (count === 0 && stalls === MOST_STALLS) {
            callback(error ?? codedError(Error, "ERR_SYSTEM_ERROR", "The file takes no more data"));
        } else if (count < size) {
            const rest = [Buffer.concat(chunks).subarray(count)];
            writeChunks(stream, rest, asVector, callback, count > 0 ? 0 : stalls + 1);
        } else {
            callback();
        }
    });
}

derive(WriteStream, Writable, "_writableState", {
    /** @param {Uint8Array} chunk @param {string} _ @param {Callback} callback */
    _write(chunk, _, callback) {
        writeChunks(this, [chunk], false, callback);
    },
    /** @param {{ chunk: Uint8Array }[]} writes @param {Callback} callback */
    _writev(writes, callback) {
        writeChunks(
            this,
            writes.map(({ chunk }) => chunk),
            true,
            callback,
        );
    },
    /** @param {Callback} [callback] */
    close(callback) {
        if (callback && this.closed) {
            nextTick(callback);
            return;
        }
        if (callback) {
            this.on("close", callback);
        }
        if (!this.autoClose) {
            this.on("finish", this.destroy);
        }
        this.end();
    },
    destroySoon: Writable.prototype.end,
});

module.exports = {
    ReadStream,
    WriteStream,
    /** @param {unknown} path @param {unknown} [options] */
    createReadStream: (path, options) => new ReadStream(path, options),
    /** @param {unknown} path @param {unknown} [options] */
    createWriteStream: (path, options) => new WriteStream(path, options),
};
