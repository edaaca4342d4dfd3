// The string_decoder module: decodes chunks that may end in the middle of a character.
const { bytesOf, encodingOf } = require("./encodings.js");

class StringDecoder {
    #encoding;
    #held = new Uint8Array();

    /** @param {string} [encoding] */
    constructor(encoding) {
        this.#encoding = encodingOf(encoding);
        this.encoding = this.#encoding.name;
    }

    /** @param {string | ArrayBufferView} chunk */
    write(chunk) {
        if (typeof chunk === "string") {
            return chunk;
        }
        const bytes = new Uint8Array(this.#held.length + chunk.byteLength);
        bytes.set(this.#held);
        bytes.set(bytesOf(chunk), this.#held.length);
        const end = bytes.length - this.#encoding.unfinished(bytes);
        this.#held = bytes.slice(end);
        return this.#encoding.decode(bytes.subarray(0, end));
    }

    /** @param {string | ArrayBufferView} chunk */
    end(chunk = "") {
        const text = this.write(chunk) + this.#encoding.decode(this.#held);
        this.#held = new Uint8Array();
        return text;
    }
}

module.exports = { StringDecoder };
