// The buffer module. Buffer is a plain function, since older code calls it without `new`.
const { checkArray, checkInteger, checkNumber } = require("../errors/checks.js");
const { codedError, invalidType, outOfRange } = require("../errors/index.js");
const { defineLazily } = require("../lazy.js");
const native = require("../native.js");
const { bytesOf, encodingOf, findEncoding } = require("./encodings.js");
const { MAX_LENGTH, checkBytes, methods, outOfBounds } = require("./methods.js");
const { numberMethods } = require("./numbers.js");

const MAX_STRING_LENGTH = 2 ** 30 - 1;

/** @param {unknown} value @returns {value is ArrayBuffer} */
const isArrayBuffer = (value) => native.classOf(value).endsWith("ArrayBuffer");

class Bytes extends Uint8Array {}

/** @param {ArrayBuffer} buffer @param {unknown} offset @param {unknown} length */
function viewOf(buffer, offset, length) {
    const start = Number(offset) || 0;
    if (start > buffer.byteLength) {
        throw outOfBounds("offset");
    }
    if (length === undefined) {
        return new Bytes(buffer, start);
    }
    const size = Math.max(Number(length) || 0, 0);
    if (start + size > buffer.byteLength) {
        throw outOfBounds("length");
    }
    return new Bytes(buffer, start, size);
}

/** @param {any} value @param {unknown} [detail] An encoding or an offset. @param {unknown} [length] @returns {any} */
function from(value, detail, length) {
    if (typeof value === "string") {
        return new Bytes(encodingOf(typeof detail === "string" && detail).encode(value).buffer);
    }
    if (isArrayBuffer(value)) {
        return viewOf(value, detail, length);
    }
    if (typeof value === "object" && value !== null) {
        const inner = value.valueOf?.() ?? value;
        if (inner !== value && (typeof inner === "string" || typeof inner === "object")) {
            return from(inner, detail, length);
        }
        if (value.length !== undefined || isArrayBuffer(value.buffer)) {
            return new Bytes(typeof value.length === "number" ? value : []);
        }
        if (value.type === "Buffer" && Array.isArray(value.data)) {
            return new Bytes(value.data);
        }
        const text = value[Symbol.toPrimitive]?.("string");
        if (typeof text === "string") {
            return from(text, detail);
        }
    }
    const expected =
        "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
    throw invalidType("first argument", expected, value);
}

/** @param {unknown} size @returns {any} */
function allocate(size) {
    const length = checkNumber(size, "size");
    if (!(length >= 0 && length <= MAX_LENGTH)) {
        throw outOfRange("size", `>= 0 && <= ${MAX_LENGTH}`, size);
    }
    return new Bytes(length);
}

/** @param {unknown} size @param {unknown} [filling] @param {string} [encoding] @returns {any} */
function alloc(size, filling, encoding) {
    const bytes = allocate(size);
    const isFilled = filling !== undefined && filling !== 0 && bytes.length > 0;
    return isFilled ? methods.fill.call(bytes, filling, 0, bytes.length, encoding) : bytes;
}

/** @param {unknown} given @param {number} [length] */
function concat(given, length) {
    const list = checkArray(given, "list");
    let total = 0;
    for (let i = 0; i < list.length; i++) {
        if (!(list[i] instanceof Uint8Array)) {
            checkBytes(list[i], `list[${i}]`);
        }
        total += list[i].length;
    }
    const isGiven = length !== undefined && list.length > 0;
    const whole = new Bytes(isGiven ? checkInteger(length, "length", 0, MAX_LENGTH) : total);
    let at = 0;
    for (const each of list) {
        const fitting =
            each.length > whole.length - at ? each.subarray(0, whole.length - at) : each;
        whole.set(fitting, at);
        at += fitting.length;
    }
    return whole;
}

/** @param {unknown} value @param {string} [encoding] */
function byteLength(value, encoding) {
    if (typeof value === "string") {
        return ((encoding && findEncoding(encoding)) || encodingOf("utf8")).measure(value);
    }
    if (!ArrayBuffer.isView(value) && !isArrayBuffer(value)) {
        throw invalidType(
            "string",
            "of type string or an instance of Buffer or ArrayBuffer",
            value,
        );
    }
    return value.byteLength;
}

/** @param {any} view @param {unknown} offset @param {unknown} [length] */
function copyBytesFrom(view, offset = 0, length = undefined) {
    if (!ArrayBuffer.isView(view) || view instanceof DataView) {
        throw invalidType("view", "an instance of TypedArray", view);
    }
    const start = checkInteger(offset, "offset", 0);
    const end = length === undefined ? Infinity : start + checkInteger(length, "length", 0);
    return new Bytes(bytesOf(/** @type {Uint8Array} */ (view).subarray(start, end)));
}

/** @type {any} */
const Buffer = function Buffer(/** @type {unknown} */ value, /** @type {unknown[]} */ ...rest) {
    if (typeof value === "number" && typeof rest[0] === "string") {
        throw invalidType("string", "of type string", value);
    }
    return typeof value === "number" ? allocate(value) : from(value, ...rest);
};
Buffer.prototype = Object.assign(Bytes.prototype, methods, numberMethods, { constructor: Buffer });
for (const [name, source] of Object.entries({ parent: "buffer", offset: "byteOffset" })) {
    Object.defineProperty(Buffer.prototype, name, {
        enumerable: true,
        get() {
            return this instanceof Bytes ? Reflect.get(this, source) : undefined;
        },
    });
}
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Object.assign(Buffer, {
    poolSize: 8192,
    from,
    alloc,
    concat,
    byteLength,
    copyBytesFrom,
    of: (/** @type {number[]} */ ...bytes) => from(bytes),
    allocUnsafe: allocate,
    allocUnsafeSlow: allocate,
    isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,
    isEncoding: (/** @type {unknown} */ name) =>
        typeof name === "string" && findEncoding(name) !== undefined,
    /** @param {unknown} a @param {unknown} b */
    compare: (a, b) => native.bytes.compare(checkBytes(a, "buf1"), checkBytes(b, "buf2")),
});
Object.setPrototypeOf(Buffer, Uint8Array);

/** @param {unknown} size */
function SlowBuffer(size) {
    return allocate(size);
}
SlowBuffer.prototype = Buffer.prototype;

/** @param {any} input */
function inputBytes(input) {
    if (!isArrayBuffer(input) && (!ArrayBuffer.isView(input) || input instanceof DataView)) {
        throw invalidType("input", "an instance of ArrayBuffer, Buffer, or TypedArray", input);
    }
    if (Reflect.get(ArrayBuffer.isView(input) ? input.buffer : input, "detached")) {
        throw codedError(Error, "ERR_INVALID_STATE", "Cannot validate on a detached buffer");
    }
    return bytesOf(input);
}

/** @param {unknown} source @param {string} fromName @param {string} toName */
function transcode(source, fromName, toName) {
    const text = encodingOf(fromName).decode(checkBytes(source, "source"));
    const missing = { ascii: /[^\0-\x7f]/gu, latin1: /[^\0-\xff]/gu }[encodingOf(toName).name];
    return from(missing ? text.replace(missing, "?") : text, toName);
}

let inspectedBytes = 50;

module.exports = {
    Buffer,
    SlowBuffer,
    atob,
    btoa,
    constants: { MAX_LENGTH, MAX_STRING_LENGTH },
    kMaxLength: MAX_LENGTH,
    kStringMaxLength: MAX_STRING_LENGTH,
    isAscii: (/** @type {unknown} */ input) => inputBytes(input).every((byte) => byte < 0x80),
    isUtf8: (/** @type {unknown} */ input) => native.bytes.isUtf8(inputBytes(input)),
    transcode,
    get INSPECT_MAX_BYTES() {
        return inspectedBytes;
    },
    set INSPECT_MAX_BYTES(count) {
        if (!(checkNumber(count, "INSPECT_MAX_BYTES") >= 0)) {
            throw outOfRange("INSPECT_MAX_BYTES", ">= 0", count);
        }
        inspectedBytes = count;
    },
};
const blobs = () => require("./blob.js");
defineLazily(module.exports, { Blob: () => blobs().Blob, File: () => blobs().File }, true);
