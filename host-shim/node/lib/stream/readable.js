// The everyday part of a readable stream, for standard input and files.
const { Buffer } = require("../buffer/index.js");
const EventEmitter = require("../events/index.js");
const { nextTick } = require("../loop.js");
const { StringDecoder } = require("../buffer/string-decoder.js");

/**
 * @typedef {object} Source
 * @property {(isWanted: boolean) => void} demand While wanted, the source calls `push`.
 * @property {() => void} close
 */

class Readable extends EventEmitter {
    readable = true;
    readableEnded = false;
    destroyed = false;
    /** Null until the program has chosen between events and `read`. @type {boolean | null} */
    readableFlowing = null;
    #source;
    /** @type {any[]} */
    #chunks = [];
    /** @type {InstanceType<typeof StringDecoder> | null} */
    #decoder = null;
    #isExhausted = false;

    /** @param {Source} source */
    constructor(source) {
        super();
        this.#source = source;
    }

    /** @param {string} name @param {Function} listener */
    on(name, listener) {
        super.on(name, listener);
        if (name === "data" && this.readableFlowing !== false) {
            this.resume();
        } else if (name === "readable") {
            this.#updateDemand();
        }
        return this;
    }

    /** @param {string} name @param {Function} listener */
    addListener(name, listener) {
        return this.on(name, listener);
    }

    /** @param {string} encoding */
    setEncoding(encoding) {
        this.#decoder = new StringDecoder(encoding);
        this.#chunks = this.#chunks.map((chunk) => this.#decoder?.write(chunk));
        return this;
    }

    resume() {
        this.readableFlowing = true;
        nextTick(() => this.#flow());
        this.#updateDemand();
        return this;
    }

    pause() {
        this.readableFlowing = false;
        this.#updateDemand();
        return this;
    }

    isPaused() {
        return this.readableFlowing === false;
    }

    /** @param {Uint8Array | null} bytes Null at the end. */
    push(bytes) {
        this.#isExhausted = bytes === null;
        const chunk =
            bytes === null ? this.#decoder?.end() : (this.#decoder?.write(bytes) ?? bytes);
        if (chunk?.length) {
            this.#chunks.push(chunk);
        }
        this.#updateDemand();
        this.emit("readable");
        this.#flow();
    }

    /** @param {number} [size] */
    read(size) {
        const all = this.#decoder ? this.#chunks.join("") : Buffer.concat(this.#chunks);
        const count = size ?? all.length;
        const isReady = all.length > 0 && (all.length >= count || this.#isExhausted);
        if (isReady) {
            this.#chunks = all.length > count ? [all.slice(count)] : [];
            this.emit("data", all.slice(0, count));
        }
        this.#endIfDrained();
        return isReady ? all.slice(0, count) : null;
    }

    /** @param {any} destination @param {{ end?: boolean }} options */
    pipe(destination, { end = true } = {}) {
        this.on("data", (/** @type {unknown} */ chunk) => destination.write(chunk));
        if (end && !destination._isStdio) {
            this.once("end", () => destination.end());
        }
        this.resume();
        return destination;
    }

    /** @param {unknown} [error] */
    destroy(error) {
        if (this.destroyed) {
            return this;
        }
        this.destroyed = true;
        this.readable = false;
        this.#updateDemand();
        this.#source.close();
        nextTick(() => {
            if (error) {
                this.emit("error", error);
            }
            this.emit("close");
        });
        return this;
    }

    async *[Symbol.asyncIterator]() {
        if (this.destroyed) {
            return;
        }
        const events = EventEmitter.on(this, "data", { close: ["close"] });
        try {
            this.resume();
            for await (const [chunk] of events) {
                // Reading waits for the consumer, so that memory stays bounded.
                this.pause();
                yield chunk;
                this.resume();
            }
        } finally {
            this.destroy();
        }
    }

    #updateDemand() {
        const isWanted = this.readableFlowing === true || this.listenerCount("readable") > 0;
        this.#source.demand(isWanted && !this.#isExhausted && !this.destroyed);
    }

    #flow() {
        while (this.readableFlowing && !this.destroyed && this.#chunks.length > 0) {
            this.emit("data", this.#chunks.shift());
        }
        this.#endIfDrained();
    }

    #endIfDrained() {
        if (this.#isExhausted && this.#chunks.length === 0 && !this.readableEnded) {
            this.readableEnded = true;
            nextTick(() => {
                this.emit("end");
                this.destroy();
            });
        }
    }
}

module.exports = { Readable };
