// The encodings of Buffer.
const native = require("../native.js");

/**
 * @typedef {object} Encoding
 * @property {string} name
 * @property {(text: string) => Uint8Array<ArrayBuffer>} encode Returns a view of a whole new buffer.
 * @property {(text: string) => number} measure The most bytes that it encodes to.
 * @property {(bytes: Uint8Array) => string} decode
 * @property {(bytes: Uint8Array) => number} unfinished How many bytes at the end need more to follow.
 */

const CHUNK = 8192;
/** The engine has these methods, but TypeScript's library does not yet. @type {any} */
const Bytes = Uint8Array;

/** @param {Uint8Array | Uint16Array} units */
function fromCodeUnits(units) {
    let text = "";
    for (let start = 0; start < units.length; start += CHUNK) {
        text += Reflect.apply(String.fromCharCode, null, units.subarray(start, start + CHUNK));
    }
    return text;
}

/** @param {string} text @param {Uint8Array<ArrayBuffer> | Uint16Array<ArrayBuffer>} units */
function toCodeUnits(text, units) {
    for (let i = 0; i < text.length; i++) {
        units[i] = text.charCodeAt(i);
    }
    return new Uint8Array(units.buffer);
}

/** Takes either alphabet, skips other characters and stops at padding. @param {string} text */
function fromBase64(text) {
    const digits = text
        .split("=", 1)[0]
        .replace(/[^\w+/-]/g, "")
        .replaceAll("-", "+")
        .replaceAll("_", "/");
    return new Uint8Array(Bytes.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits));
}

/** Stops at the first pair that is not hexadecimal. @param {string} text */
function fromHex(text) {
    const end = text.search(/[^\da-f]|$/i);
    return new Uint8Array(Bytes.fromHex(text.slice(0, end - (end % 2))));
}

/** @param {Uint8Array} bytes */
function unfinishedUtf8(bytes) {
    for (let count = 1; count <= Math.min(3, bytes.length); count++) {
        const byte = bytes[bytes.length - count];
        if ((byte & 0xc0) !== 0x80) {
            const length = 2 + Number(byte >= 0xe0) + Number(byte >= 0xf0);
            return byte >= 0xc2 && byte <= 0xf4 && count < length ? count : 0;
        }
    }
    return 0;
}

/** @param {Uint8Array} bytes */
function unfinishedUtf16(bytes) {
    const odd = bytes.length % 2;
    return odd + ((bytes[bytes.length - odd - 1] & 0xfc) === 0xd8 ? 2 : 0);
}

/** @type {Encoding} */
const latin1 = {
    name: "latin1",
    encode: (text) => toCodeUnits(text, new Uint8Array(text.length)),
    measure: (text) => text.length,
    decode: fromCodeUnits,
    unfinished: () => 0,
};

/** @type {Encoding} */
const base64 = {
    name: "base64",
    encode: fromBase64,
    measure: (text) =>
        ((text.length - (/={0,2}$/.exec(text.slice(-2))?.[0].length ?? 0)) * 3) >>> 2,
    decode: (bytes) => Bytes.prototype.toBase64.call(bytes),
    unfinished: (bytes) => bytes.length % 3,
};

/** @type {Encoding[]} */
const ENCODINGS = [
    {
        name: "utf8",
        encode: (text) => new Uint8Array(native.bytes.encodeUtf8(text)),
        measure: native.bytes.utf8Length,
        decode: native.bytes.decodeUtf8,
        unfinished: unfinishedUtf8,
    },
    {
        name: "utf16le",
        encode: (text) => toCodeUnits(text, new Uint16Array(text.length)),
        measure: (text) => 2 * text.length,
        decode: (bytes) =>
            fromCodeUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
        unfinished: unfinishedUtf16,
    },
    latin1,
    {
        ...latin1,
        name: "ascii",
        decode: (bytes) => fromCodeUnits(new Uint8Array(bytes).map((byte) => byte & 0x7f)),
    },
    {
        ...latin1,
        name: "hex",
        encode: fromHex,
        measure: (text) => text.length >>> 1,
        decode: (bytes) => Bytes.prototype.toHex.call(bytes),
    },
    base64,
    {
        ...base64,
        name: "base64url",
        decode: (bytes) =>
            Bytes.prototype.toBase64.call(bytes, { alphabet: "base64url", omitPadding: true }),
    },
];

const byName = new Map(ENCODINGS.map((encoding) => [encoding.name, encoding]));
const ALIASES = {
    "utf-8": "utf8",
    "utf-16le": "utf16le",
    ucs2: "utf16le",
    "ucs-2": "utf16le",
    binary: "latin1",
};
for (const [alias, name] of Object.entries(ALIASES)) {
    byName.set(alias, /** @type {Encoding} */ (byName.get(name)));
}

/** @param {any} name */
const findEncoding = (name) => byName.get(name) ?? byName.get(String(name).toLowerCase());

/** No name means UTF-8. @param {unknown} name */
function encodingOf(name) {
    const encoding = name ? findEncoding(name) : ENCODINGS[0];
    if (!encoding) {
        throw require("../errors/index.js").codedError(
            TypeError,
            "ERR_UNKNOWN_ENCODING",
            `Unknown encoding: ${name}`,
        );
    }
    return encoding;
}

/** The bytes of a view or a buffer, without a copy. @param {ArrayBufferView | ArrayBufferLike} data */
const bytesOf = (data) =>
    ArrayBuffer.isView(data)
        ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
        : new Uint8Array(data);

/** @param {Uint8Array} first @param {Uint8Array} second */
function joinBytes(first, second) {
    if (first.length === 0) {
        return second;
    }
    const whole = new Uint8Array(first.length + second.length);
    whole.set(first);
    whole.set(second, first.length);
    return whole;
}

module.exports = { bytesOf, encodingOf, findEncoding, joinBytes };
