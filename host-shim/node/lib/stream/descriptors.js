// Streams on descriptors that may have to be waited for: standard streams, and a child's pipes.
const { Buffer } = require("../buffer/index.js");
const { errnoError } = require("../errors/index.js");
const { errnos } = require("../fs/constants.js");
const loop = require("../loop.js");
const native = require("../native.js");
const { Watcher, addReferenceMethods } = require("../watchers.js");
const streams = require("./index.js");

const { Duplex, Readable, Writable } = streams;

/** @typedef {(error?: unknown) => void} Callback */

const MSG_DONTWAIT = 0x40;
/** A reader that has gone is an error, not a SIGPIPE. */
const MSG_NOSIGNAL = 0x4000;
const SHUT_WR = 1;
const scratch = new Uint8Array(65536);

/** Returns the bytes, none at the end, or minus errno. @param {number} descriptor @returns {Uint8Array | number} */
function readAvailable(descriptor) {
    const count = native.read(descriptor, scratch, -1);
    return count < 0 ? count : Buffer.from(scratch.subarray(0, count));
}

/** Writes what the socket takes without waiting. Returns the count, or minus errno. @param {number} descriptor @param {Uint8Array} bytes */
function sendAvailable(descriptor, bytes) {
    const count = native.system.send(descriptor, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
    return count === -errnos.EAGAIN ? 0 : count;
}

/** @param {number} descriptor */
const endSending = (descriptor) => native.system.shutdown(descriptor, SHUT_WR);

/** The other side closed with our data unread. To a pipe's reader, that is simply the end. */
const ECONNRESET = 104;

/** Pushes what arrives, for as long as the stream wants more. @param {any} stream @param {number} descriptor */
function feed(stream, descriptor) {
    const watcher = new Watcher(descriptor, () => {
        const bytes = readAvailable(descriptor);
        if (typeof bytes === "number" && bytes !== -ECONNRESET) {
            stream.destroy(errnoError(bytes, "read"));
        } else if (typeof bytes === "number" || bytes.length === 0) {
            watcher.stop();
            stream.push(null);
        } else if (!stream.push(bytes)) {
            watcher.stop();
        }
    });
    return watcher;
}

/** Reads a descriptor that it does not own. It keeps the process alive only while it flows. */
class Input extends Readable {
    #reader;

    /** @param {number} descriptor */
    constructor(descriptor) {
        super({ highWaterMark: scratch.length });
        this.fd = descriptor;
        this.#reader = feed(this, descriptor);
        this.on("pause", () => loop.nextTick(() => this.#stopUnlessFlowing()));
    }

    #stopUnlessFlowing() {
        if (!this.readableFlowing && this.listenerCount("readable") === 0) {
            this.#reader.stop();
            this._readableState.reading = false;
        }
    }

    _read() {
        this.#reader.start();
    }

    /** @param {unknown} error @param {Callback} callback */
    _destroy(error, callback) {
        this.#reader.stop();
        callback(error);
    }

    static {
        addReferenceMethods(this, (self) => self.#reader);
    }
}

/** Writes at once and in full, so that nothing is lost at exit. It stays usable after `end`. */
class Output extends Writable {
    _isStdio = true;

    /** @param {number} descriptor */
    constructor(descriptor) {
        super({ decodeStrings: false });
        this.fd = descriptor;
    }

    /** @param {any} chunk @param {string} encoding @param {Callback} callback */
    _write(chunk, encoding, callback) {
        const isReady = encoding === "utf8" || encoding === "buffer";
        const count = native.write(this.fd, isReady ? chunk : Buffer.from(chunk, encoding), -1);
        callback(count < 0 ? errnoError(count, "write") : null);
    }

    /** @param {unknown} error @param {Callback} callback */
    _destroy(error, callback) {
        callback(error);
        this._undestroy();
    }
}

/** One end of a socket pair, which it owns. */
class Socket extends Duplex {
    #reader;
    #writer;
    /** What is being written, and whom to tell. @type {{ bytes: Uint8Array, callback: Callback } | null} */
    #pending = null;

    /** @param {number} descriptor @param {{ readable: boolean, writable: boolean }} directions */
    constructor(descriptor, directions) {
        super({ ...directions, allowHalfOpen: false, highWaterMark: scratch.length });
        this.#reader = feed(this, descriptor);
        this.#writer = new Watcher(descriptor, () => this.#send(), true);
        this._handle = { fd: descriptor };
        if (directions.readable) {
            this.read(0);
        }
    }

    _read() {
        this.#reader.start();
    }

    #send() {
        if (!this.#pending) {
            return;
        }
        const { bytes, callback } = this.#pending;
        const count = sendAvailable(this.#writer.descriptor, bytes);
        if (count >= 0 && count < bytes.length) {
            this.#pending.bytes = bytes.subarray(count);
            this.#writer.start();
            return;
        }
        this.#pending = null;
        this.#writer.stop();
        callback(count < 0 ? errnoError(count, "write") : null);
    }

    /** @param {Uint8Array} bytes @param {string} _ @param {Callback} callback */
    _write(bytes, _, callback) {
        this.#pending = { bytes, callback };
        this.#send();
    }

    /** @param {Callback} callback */
    _final(callback) {
        endSending(this.#writer.descriptor);
        callback();
    }

    /** @param {unknown} error @param {Callback} callback */
    _destroy(error, callback) {
        this.#reader.stop();
        this.#writer.stop();
        native.system.close(this.#reader.descriptor);
        this._handle.fd = -1;
        callback(error);
    }

    /** Leaves what arrives to a child that shares the descriptor. */
    _handOver() {
        this.pause();
        this.#reader.stop();
        this._readableState.reading = false;
    }

    static {
        addReferenceMethods(this, (self) => self.#reader);
    }
}

module.exports = { Input, Output, Socket, endSending, readAvailable, sendAvailable };
