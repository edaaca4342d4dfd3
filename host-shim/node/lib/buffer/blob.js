// Blob and File, which hold their bytes in memory.
const { classOf } = require("../native.js");
const { bytesOf } = require("./encodings.js");
const { Buffer } = require("./index.js");

class Blob {
    /** @type {Uint8Array} */
    #bytes;
    #type;

    /** @param {Iterable<any>} parts @param {{ type?: string }} [options] */
    constructor(parts = [], options = undefined) {
        /** @param {any} part */
        const toBytes = (part) => {
            if (part instanceof Blob) {
                return part.#bytes;
            }
            const isBinary = ArrayBuffer.isView(part) || classOf(part) === "ArrayBuffer";
            return isBinary ? bytesOf(part) : Buffer.from(`${part}`);
        };
        this.#bytes = Buffer.concat(Array.from(parts, toBytes));
        const type = `${options?.type ?? ""}`;
        this.#type = /^[ -~]*$/.test(type) ? type.toLowerCase() : "";
    }

    get size() {
        return this.#bytes.length;
    }

    get type() {
        return this.#type;
    }

    /** @returns {string} */
    get [Symbol.toStringTag]() {
        return this instanceof File ? "File" : "Blob";
    }

    /** @param {number} [start] @param {number} [end] @param {string} [type] */
    slice(start, end, type) {
        return new Blob([this.#bytes.subarray(start, end)], { type });
    }

    async bytes() {
        return new Uint8Array(this.#bytes);
    }

    async arrayBuffer() {
        return new Uint8Array(this.#bytes).buffer;
    }

    async text() {
        return new TextDecoder().decode(this.#bytes);
    }

    stream() {
        const { ReadableStream } = require("../npm/web-streams.bundle.js");
        return ReadableStream.from(this.size > 0 ? [new Uint8Array(this.#bytes)] : []);
    }
}

class File extends Blob {
    /** @param {Iterable<unknown>} parts @param {unknown} name @param {{ type?: string, lastModified?: number }} [options] */
    constructor(parts, name, options) {
        super(parts, options);
        this.name = `${name}`;
        this.lastModified = options?.lastModified ?? Date.now();
    }
}

module.exports = { Blob, File };
