// The everyday part of a writable stream. It writes at once, so there is never back pressure.
const EventEmitter = require("../events/index.js");
const { nextTick } = require("../loop.js");
const native = require("../native.js");

class Writable extends EventEmitter {
    writable = true;
    writableEnded = false;
    destroyed = false;
    bytesWritten = 0;

    /** @param {number | null} descriptor Null if opening failed. @param {string} [encoding] */
    constructor(descriptor, encoding) {
        super();
        this.fd = descriptor;
        this._encoding = encoding;
    }

    /** @param {unknown} chunk @param {any} [encoding] @param {any} [callback] */
    write(chunk, encoding, callback) {
        if (typeof encoding === "function") {
            [encoding, callback] = [undefined, encoding];
        }
        encoding ??= this._encoding;
        const data =
            typeof chunk === "string" && !encoding
                ? chunk
                : require("../fs/arguments.js").toBytes(chunk, encoding, "chunk");
        const error = this.#send(data);
        if (callback) {
            nextTick(() => callback(error));
        }
        if (error) {
            this.destroy(error);
        }
        return !error;
    }

    /** @param {any[]} args A last chunk and its encoding, and a callback, all optional. */
    end(...args) {
        if (typeof args.at(-1) === "function") {
            this.once("finish", args.pop());
        }
        if (args[0] !== undefined && args[0] !== null) {
            this.write(args[0], args[1]);
        }
        if (this.writable) {
            this.writable = false;
            this.writableEnded = true;
            this._later(() => {
                if (!this.destroyed) {
                    this.emit("finish");
                    this.destroy();
                }
            });
        }
        return this;
    }

    /** @param {unknown} [error] */
    destroy(error) {
        if (this.destroyed) {
            return this;
        }
        this.destroyed = true;
        this.writable = false;
        this._close();
        this._later(() => {
            if (error) {
                this.emit("error", error);
            }
            this.emit("close");
        });
        return this;
    }

    /** @param {string} encoding */
    setDefaultEncoding(encoding) {
        this._encoding = encoding;
        return this;
    }

    /** Nothing is buffered, so these have nothing to do. */
    cork() {}
    uncork() {}

    /** For a subclass that owns its descriptor. */
    _close() {}

    /** @param {() => void} callback */
    _later(callback) {
        nextTick(callback);
    }

    /** Returns an error, or null. @param {string | Uint8Array} data */
    #send(data) {
        if (!this.writable || this.fd === null) {
            const [code, message] = this.writableEnded
                ? ["ERR_STREAM_WRITE_AFTER_END", "write after end"]
                : ["ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed"];
            return require("../errors/index.js").codedError(Error, code, message);
        }
        const count = native.write(this.fd, data, -1);
        this.bytesWritten += Math.max(count, 0);
        return count < 0 ? require("../errors/index.js").systemError(count, "write") : null;
    }
}

module.exports = { Writable };
