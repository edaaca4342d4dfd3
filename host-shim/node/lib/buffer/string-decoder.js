// The string_decoder module: decodes chunks that may end in the middle of a character.
// StringDecoder is a plain function, since iconv-lite calls it on its own objects.
const { toView } = require("../fs/arguments.js");
const { encodingOf, joinBytes } = require("./encodings.js");

const held = Symbol("held");
const NOTHING = new Uint8Array();

/** @type {any} */
const StringDecoder = /** @this {any} */ function StringDecoder(/** @type {unknown} */ encoding) {
    this.encoding = encodingOf(encoding).name;
    this[held] = NOTHING;
};

/** @param {unknown} chunk */
StringDecoder.prototype.write = function (chunk) {
    if (typeof chunk === "string") {
        return chunk;
    }
    const { decode, unfinished } = encodingOf(this.encoding);
    const bytes = joinBytes(this[held], toView(chunk, "buf"));
    const end = bytes.length - unfinished(bytes);
    this[held] = end < bytes.length ? bytes.slice(end) : NOTHING;
    return decode(bytes.subarray(0, end));
};

/** @param {unknown} chunk */
StringDecoder.prototype.end = function (chunk = "") {
    const text = this.write(chunk) + encodingOf(this.encoding).decode(this[held]);
    this[held] = NOTHING;
    return text;
};

module.exports = { StringDecoder };
