// The zlib module: a stream class, a function and a synchronous function for each format.
const { bytesOf } = require("../buffer/encodings.js");
const { Buffer, kMaxLength } = require("../buffer/index.js");
const { checkFunction, checkInteger } = require("../errors/checks.js");
const { codedError, unsupported } = require("../errors/index.js");
const { toBytes } = require("../fs/arguments.js");
const { afterOperation } = require("../loop.js");
const { classOf } = require("../native.js");
const { zlib: constants, zlibCodes } = require("../npm/constants.bundle.js");
const streams = require("../stream/index.js");
const { crc32, openBrotli, openZlib, truncation } = require("./codecs.js");

const { Transform, finished } = streams;

/** Whether each class compresses, and its format. @type {Record<string, [boolean, string]>} */
const FORMATS = {
    BrotliCompress: [true, "brotli"],
    BrotliDecompress: [false, "brotli"],
    Deflate: [true, "zlib"],
    DeflateRaw: [true, "raw"],
    Gunzip: [false, "gzip"],
    Gzip: [true, "gzip"],
    Inflate: [false, "zlib"],
    InflateRaw: [false, "raw"],
    Unzip: [false, "either"],
};
const NO_INPUT = new Uint8Array(0);

/** One compression or decompression, from start to end. */
class Job {
    bytesTaken = 0;
    hasEnded = false;
    isClosed = false;

    /** @param {string} name @param {Record<string, any>} options */
    constructor(name, options) {
        const [compresses, format] = FORMATS[name];
        const isBrotli = format === "brotli";
        this.finish = isBrotli ? constants.BROTLI_OPERATION_FINISH : constants.Z_FINISH;
        this.fullFlush = isBrotli ? constants.BROTLI_OPERATION_FLUSH : constants.Z_FULL_FLUSH;
        this.usualFlush = checkInteger(options.flush ?? 0, "options.flush", 0, 5);
        this.lastFlush = checkInteger(
            options.finishFlush ?? this.finish,
            "options.finishFlush",
            0,
            5,
        );
        this.scratch = new Uint8Array(
            checkInteger(options.chunkSize ?? 16384, "options.chunkSize", 64),
        );
        this.codec = (isBrotli ? openBrotli : openZlib)(compresses, format, options);
    }

    /** Yields the output piece by piece, so that it can be stopped. @param {Uint8Array} input @param {number} flush */
    *run(input, flush) {
        while (!this.isClosed) {
            const { used, made, hasEnded } = this.codec.step(input, this.scratch, flush);
            input = input.subarray(used);
            this.bytesTaken += used;
            this.hasEnded = hasEnded;
            if (made > 0) {
                yield Buffer.from(this.scratch.subarray(0, made));
            }
            if (made < this.scratch.length && (input.length === 0 || used + made === 0)) {
                break;
            }
        }
        if (flush === this.finish && !this.hasEnded && !this.isClosed) {
            throw truncation();
        }
    }

    close() {
        this.isClosed = true;
        this.codec.free();
    }
}

/** @param {any} data */
const toInput = (data) =>
    classOf(data).endsWith("ArrayBuffer") ? bytesOf(data) : toBytes(data, "", "buffer");

/** @param {Job} job @param {Uint8Array} input @param {number} limit */
function runWhole(job, input, limit) {
    const pieces = [];
    let size = 0;
    try {
        for (const piece of job.run(input, job.lastFlush)) {
            pieces.push(piece);
            size += piece.length;
            if (size > limit) {
                const message = `Cannot create a Buffer larger than ${limit} bytes`;
                throw codedError(RangeError, "ERR_BUFFER_TOO_LARGE", message);
            }
        }
    } finally {
        job.close();
    }
    return Buffer.concat(pieces);
}

/** Checks the arguments, and returns what does the work. @param {string} name @param {unknown} data @param {any} options */
function prepare(name, data, options) {
    const input = toInput(data);
    const limit = checkInteger(
        options?.maxOutputLength ?? kMaxLength,
        "options.maxOutputLength",
        1,
    );
    const job = new Job(name, options ?? {});
    return () => {
        const buffer = runWhole(job, input, limit);
        return options?.info ? { buffer, engine: { bytesWritten: job.bytesTaken } } : buffer;
    };
}

const job = Symbol("job");
/** Goes on with the output when the reader wants more. */
const resume = Symbol("resume");
/** A chunk that is written only to flush carries the kind of flush. */
const flushKind = Symbol("flush");

/** @param {any} stream @param {Generator<Uint8Array>} pieces @param {(error?: unknown) => void} callback */
function pushAll(stream, pieces, callback) {
    try {
        for (let step; !(step = pieces.next()).done; ) {
            if (!stream.push(step.value) && step.value.length === stream[job].scratch.length) {
                stream[resume] = () => pushAll(stream, pieces, callback);
                return;
            }
        }
    } catch (error) {
        callback(error);
        return;
    }
    callback();
}

/** @type {ThisType<any> & Record<string, Function>} */
const methods = {
    /** @param {any} chunk @param {string} _ @param {() => void} callback */
    _transform(chunk, _, callback) {
        const pieces = this[job].run(chunk, chunk[flushKind] ?? this[job].usualFlush);
        afterOperation(() => pushAll(this, pieces, callback));
    },
    /** @param {() => void} callback */
    _flush(callback) {
        const isEmpty = this[job].bytesTaken === 0 && !FORMATS[this._format][0];
        pushAll(this, this[job].run(NO_INPUT, isEmpty ? 0 : this[job].lastFlush), callback);
    },
    /** @param {number} size */
    _read(size) {
        const goOn = this[resume];
        this[resume] = null;
        if (goOn) {
            goOn();
        } else {
            Transform.prototype._read.call(this, size);
        }
    },
    /** @param {unknown} error @param {(error: unknown) => void} callback */
    _destroy(error, callback) {
        this[job].close();
        callback(error);
    },
    /** Packages such as minizlib call this, though Node does not document it. @param {Uint8Array} chunk @param {number} flush */
    _processChunk(chunk, flush) {
        return Buffer.concat([...this[job].run(chunk, flush)]);
    },
    /** @param {any} [kind] It may be left out. @param {any} callback */
    flush(kind, callback = kind) {
        const done = typeof callback === "function" ? callback : () => {};
        if (this.writableEnded) {
            finished(this, { readable: false }, done);
            return;
        }
        const marker = { [flushKind]: typeof kind === "number" ? kind : this[job].fullFlush };
        this.write(Object.assign(Buffer.alloc(0), marker), done);
    },
    /** @param {Function} [callback] */
    close(callback) {
        if (callback) {
            finished(this, callback);
        }
        this.destroy();
    },
    reset() {
        if (!this[job].isClosed) {
            this[job].codec.reset?.();
        }
    },
    params() {
        throw unsupported("the params method of zlib's streams");
    },
};

/** A plain function, since older code calls it on its own objects. @param {string} name */
function makeClass(name) {
    /** @type {any} */
    const Type = /** @this {any} */ function (/** @type {any} */ options) {
        /** @type {any} */
        const stream = this instanceof Type ? this : Object.create(Type.prototype);
        stream[job] = new Job(name, options ?? {});
        stream._handle = { close: () => stream[job].close() };
        Transform.call(stream, {
            ...options,
            flush: undefined,
            encoding: undefined,
            objectMode: false,
        });
        return stream;
    };
    Object.setPrototypeOf(Type.prototype, Transform.prototype);
    Object.assign(Type.prototype, methods, { _format: name });
    Object.defineProperty(Type.prototype, "bytesWritten", {
        get() {
            return this[job]?.bytesTaken;
        },
    });
    return Object.defineProperty(Type, "name", { value: name });
}

/** @type {Record<string, any>} */
const zlib = {
    constants: { ...constants },
    codes: zlibCodes,
    /** @param {unknown} data @param {unknown} value */
    crc32: (data, value = 0) =>
        crc32(toBytes(data, ""), checkInteger(value, "value", 0, 2 ** 32 - 1)),
};
for (const name of Object.keys(constants).filter((each) => !each.startsWith("BROTLI"))) {
    Object.defineProperty(zlib, name, { value: constants[name] });
}
for (const name of Object.keys(FORMATS)) {
    const verb = name[0].toLowerCase() + name.slice(1);
    const Type = makeClass(name);
    zlib[name] = Type;
    zlib[`create${name}`] = (/** @type {unknown} */ options) => new Type(options);
    /** @param {unknown} data @param {unknown} [options] */
    zlib[`${verb}Sync`] = (data, options) => prepare(name, data, options)();
    /** @param {unknown} data @param {unknown} options It may be left out. @param {unknown} callback */
    zlib[verb] = (data, options, callback = options) => {
        const report = checkFunction(callback, "callback");
        const work = prepare(name, data, options === callback ? {} : options);
        let outcome;
        try {
            outcome = [null, work()];
        } catch (error) {
            outcome = [error];
        }
        afterOperation(() => report(...outcome));
    };
}

module.exports = zlib;
