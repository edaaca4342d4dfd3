// The buffer module. Buffer is a plain function, since older code calls it without `new`.
const { numberMethods } = require("./numbers.js");
const { bytesOf, encodingOf, findEncoding } = require("./encodings.js");
const { checkInteger, codedError, invalidType, invalidValue, outOfRange } = require("../errors/index.js");
const native = require("../native.js");

const MAX_LENGTH = 2 ** 31 - 1;
const MAX_STRING_LENGTH = 2 ** 30 - 1;

/** @param {unknown} value @param {string} name @returns {asserts value is Uint8Array} */
function checkBytes(value, name) {
    if (!(value instanceof Uint8Array)) {
        throw invalidType(name, "an instance of Buffer or Uint8Array", value);
    }
}

/** @param {unknown} value @returns {value is ArrayBuffer} */
const isArrayBuffer = (value) => native.classOf(value).endsWith("ArrayBuffer");

/** @param {Uint8Array} a @param {Uint8Array} b */
function compareBytes(a, b) {
    const length = Math.min(a.length, b.length);
    let i = 0;
    while (i < length && a[i] === b[i]) {
        i++;
    }
    return Math.sign(i < length ? a[i] - b[i] : a.length - b.length);
}

/** @param {any} value A string, bytes or one byte. @param {unknown} encoding @returns {Uint8Array} */
function patternOf(value, encoding) {
    if (typeof value === "string") {
        return encodingOf(encoding).encode(value);
    }
    return ArrayBuffer.isView(value) ? bytesOf(value) : Uint8Array.of(value);
}

/** @param {Uint8Array} bytes @param {unknown} value @param {any} offset @param {unknown} encoding @param {1 | -1} step */
function search(bytes, value, offset, encoding, step) {
    if (typeof value !== "string" && typeof value !== "number" && !(value instanceof Uint8Array)) {
        throw invalidType(
            "value",
            "one of type number or string or an instance of Buffer or Uint8Array",
            value,
        );
    }
    const pattern = patternOf(value, typeof offset === "string" ? offset : encoding);
    const last = bytes.length - pattern.length;
    let start = typeof offset === "string" ? NaN : Math.trunc(offset);
    if (Number.isNaN(start)) {
        start = step > 0 ? 0 : last;
    } else if (start < 0) {
        start += bytes.length;
    }
    start = step > 0 ? Math.max(start, 0) : Math.min(start, last);
    if (pattern.length === 0) {
        return Math.max(0, Math.min(start, last));
    }
    for (let at = start; at >= 0 && at <= last; at += step) {
        if (bytes[at] === pattern[0] && pattern.every((byte, i) => byte === bytes[at + i])) {
            return at;
        }
    }
    return -1;
}

/** @param {Uint8Array} bytes @param {number} width */
function swapBytes(bytes, width) {
    if (bytes.length % width !== 0) {
        throw codedError(
            RangeError,
            "ERR_INVALID_BUFFER_SIZE",
            `Buffer size must be a multiple of ${width * 8}-bits`,
        );
    }
    for (let at = 0; at < bytes.length; at += width) {
        bytes.subarray(at, at + width).reverse();
    }
    return bytes;
}

class Bytes extends Uint8Array {}

/** @type {ThisType<Uint8Array & { toString(encoding?: string): string }> & Record<PropertyKey, Function>} */
const methods = {
    /** @param {string} [encoding] */
    toString(encoding, start = 0, end = Infinity) {
        return encodingOf(encoding).decode(this.subarray(Math.max(start, 0), Math.max(end, 0)));
    },
    toJSON() {
        return { type: "Buffer", data: Array.from(this) };
    },
    /** @param {number} [start] @param {number} [end] */
    slice(start, end) {
        return this.subarray(start, end);
    },
    /** @param {unknown} other */
    equals(other) {
        checkBytes(other, "otherBuffer");
        return compareBytes(this, other) === 0;
    },
    /** @param {unknown} target @param {(number | undefined)[]} bounds The target's start and end, then ours. */
    compare(target, ...bounds) {
        checkBytes(target, "target");
        return compareBytes(
            this.subarray(bounds[2], bounds[3]),
            target.subarray(bounds[0], bounds[1]),
        );
    },
    /** @param {unknown} target */
    copy(target, targetStart = 0, sourceStart = 0, sourceEnd = Infinity) {
        checkBytes(target, "target");
        for (const [name, value] of Object.entries({ targetStart, sourceStart, sourceEnd })) {
            if (value < 0) {
                throw outOfRange(name, ">= 0", value);
            }
        }
        const room = target.subarray(targetStart);
        const source = this.subarray(sourceStart, sourceEnd).subarray(0, room.length);
        room.set(source);
        return source.length;
    },
    /** @param {unknown} text @param {any[]} rest An offset and a length, either optional, then an encoding. */
    write(text, ...rest) {
        if (typeof text !== "string") {
            throw invalidType("string", "of type string", text);
        }
        const named = rest.findIndex((each) => typeof each === "string");
        const encoding = encodingOf(rest[named]);
        const [offset = 0, length = this.length] = named < 0 ? rest : rest.slice(0, named);
        checkInteger(offset, "offset", 0, this.length);
        checkInteger(length, "length", 0, this.length);
        const fitting = encoding.encode(text).subarray(0, Math.min(length, this.length - offset));
        const partial =
            { utf8: encoding.unfinished(fitting), utf16le: fitting.length % 2 }[encoding.name] ?? 0;
        this.set(fitting.subarray(0, fitting.length - partial), offset);
        return fitting.length - partial;
    },
    /** @param {unknown} value @param {any[]} rest An offset and an end, either optional, then an encoding. */
    fill(value, ...rest) {
        const named = rest.findIndex((each) => typeof each === "string");
        const [offset = 0, end = this.length] = named < 0 ? rest : rest.slice(0, named);
        checkInteger(offset, "offset", 0, MAX_LENGTH);
        checkInteger(end, "end", 0, this.length);
        const pattern = patternOf(value || 0, rest[named]);
        if (pattern.length === 0) {
            throw invalidValue("value", value);
        }
        if (pattern.length === 1) {
            return Uint8Array.prototype.fill.call(this, pattern[0], offset, end);
        }
        for (let at = offset; at < end; at++) {
            this[at] = pattern[(at - offset) % pattern.length];
        }
        return this;
    },
    /** @param {unknown} value @param {unknown} offset @param {unknown} encoding */
    indexOf(value, offset, encoding) {
        return search(this, value, offset, encoding, 1);
    },
    /** @param {unknown} value @param {unknown} offset @param {unknown} encoding */
    lastIndexOf(value, offset, encoding) {
        return search(this, value, offset, encoding, -1);
    },
    /** @param {unknown} value @param {unknown} offset @param {unknown} encoding */
    includes(value, offset, encoding) {
        return search(this, value, offset, encoding, 1) >= 0;
    },
    swap16() {
        return swapBytes(this, 2);
    },
    swap32() {
        return swapBytes(this, 4);
    },
    swap64() {
        return swapBytes(this, 8);
    },
    [Symbol.for("nodejs.util.inspect.custom")]() {
        return `<Buffer ${require("../util/inspect-kinds.js").showBytes(this)}>`;
    },
};

/** @param {ArrayBuffer} buffer @param {unknown} offset @param {unknown} length */
function viewOf(buffer, offset, length) {
    const start = Number(offset) || 0;
    const size =
        length === undefined ? buffer.byteLength - start : Math.max(Number(length) || 0, 0);
    if (start > buffer.byteLength || start + size > buffer.byteLength) {
        const name = start > buffer.byteLength ? "offset" : "length";
        throw codedError(
            RangeError,
            "ERR_BUFFER_OUT_OF_BOUNDS",
            `"${name}" is outside of buffer bounds`,
        );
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
        const primitive = value.valueOf?.();
        if (typeof primitive === "string") {
            return from(primitive, detail);
        }
        if (value.length !== undefined || ArrayBuffer.isView(value)) {
            return new Bytes(value);
        }
        if (value.type === "Buffer" && Array.isArray(value.data)) {
            return new Bytes(value.data);
        }
    }
    const expected =
        "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
    throw invalidType("first argument", expected, value);
}

/** @param {unknown} size @param {unknown} [filling] @param {string} [encoding] @returns {any} */
function alloc(size, filling, encoding) {
    checkInteger(typeof size === "number" ? Math.trunc(size) : size, "size", 0, MAX_LENGTH);
    const bytes = new Bytes(Number(size));
    return filling ? methods.fill.call(bytes, filling, encoding) : bytes;
}

/** @param {unknown} list @param {number} [length] */
function concat(list, length) {
    if (!Array.isArray(list)) {
        throw invalidType("list", "an instance of Array", list);
    }
    list.forEach((each, index) => checkBytes(each, `list[${index}]`));
    const whole = alloc(length ?? list.reduce((sum, each) => sum + each.length, 0));
    let at = 0;
    for (const each of list) {
        const fitting = each.subarray(0, whole.length - at);
        whole.set(fitting, at);
        at += fitting.length;
    }
    return whole;
}

/** @param {unknown} value @param {string} [encoding] */
function byteLength(value, encoding) {
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) {
        return value.byteLength;
    }
    if (typeof value !== "string") {
        throw invalidType(
            "string",
            "of type string or an instance of Buffer or ArrayBuffer",
            value,
        );
    }
    return (findEncoding(encoding) ?? encodingOf("utf8")).encode(value).length;
}

/** @type {any} */
const Buffer = function Buffer(/** @type {unknown} */ value, /** @type {unknown[]} */ ...rest) {
    return typeof value === "number" ? alloc(value) : from(value, ...rest);
};
Buffer.prototype = Object.assign(Bytes.prototype, methods, numberMethods, {
    constructor: Buffer,
    toLocaleString: methods.toString,
});
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Object.assign(Buffer, {
    poolSize: 8192,
    from,
    alloc,
    concat,
    byteLength,
    of: (/** @type {number[]} */ ...bytes) => from(bytes),
    allocUnsafe: (/** @type {unknown} */ size) => alloc(size),
    allocUnsafeSlow: (/** @type {unknown} */ size) => alloc(size),
    isBuffer: (/** @type {unknown} */ value) => value instanceof Bytes,
    isEncoding: (/** @type {unknown} */ name) =>
        typeof name === "string" && findEncoding(name) !== undefined,
    /** @param {unknown} a @param {unknown} b */
    compare(a, b) {
        checkBytes(a, "buf1");
        checkBytes(b, "buf2");
        return compareBytes(a, b);
    },
});
Object.setPrototypeOf(Buffer, Uint8Array);

module.exports = {
    Buffer,
    atob,
    btoa,
    constants: { MAX_LENGTH, MAX_STRING_LENGTH },
    kMaxLength: MAX_LENGTH,
    kStringMaxLength: MAX_STRING_LENGTH,
    isAscii: (/** @type {ArrayBufferView} */ data) => bytesOf(data).every((byte) => byte < 0x80),
    isUtf8: (/** @type {ArrayBufferView} */ data) => native.isUtf8(bytesOf(data)),
};
