// The methods of a Buffer, but for those on numbers.
const { checkInteger, checkString } = require("../errors/checks.js");
const { codedError, invalidType, invalidValue, outOfRange } = require("../errors/index.js");
const native = require("../native.js");
const { bytesOf, encodingOf } = require("./encodings.js");

const MAX_LENGTH = 2 ** 31 - 1;
const { compare, find } = native.bytes;
const { fill, subarray } = Uint8Array.prototype;

/** @param {any} value @param {string} name @returns {Uint8Array} */
function checkBytes(value, name) {
    if (native.classOf(value) !== "Uint8Array") {
        throw invalidType(name, "an instance of Buffer or Uint8Array", value);
    }
    return value;
}

/** @param {string} name */
const outOfBounds = (name) =>
    codedError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", `"${name}" is outside of buffer bounds`);

/** @param {unknown} value @param {string} name */
const checkOffset = (value, name, most = MAX_LENGTH) => checkInteger(value, name, 0, most);

/** @param {any} value @param {string} name @param {number} most */
function toCopyBound(value, name, most = Infinity) {
    const bound = Math.floor(value) || 0;
    if (bound < 0 || bound > most) {
        throw outOfRange(name, most < Infinity ? `>= 0 && <= ${most}` : ">= 0", bound);
    }
    return bound;
}

/** Like the C library's search, but backwards. @param {Uint8Array} bytes @param {Uint8Array} pattern @param {number} start */
function findLast(bytes, pattern, start) {
    for (let at = start; at >= 0; at--) {
        let matched = 0;
        while (matched < pattern.length && bytes[at + matched] === pattern[matched]) {
            matched++;
        }
        if (matched === pattern.length) {
            return at;
        }
    }
    return -1;
}

/** @param {Uint8Array} bytes @param {any} value @param {any} offset @param {unknown} name An encoding. @param {1 | -1} step */
function search(bytes, value, offset, name, step) {
    if (!ArrayBuffer.isView(bytes)) {
        throw invalidType("buffer", "an instance of Buffer, TypedArray, or DataView", bytes);
    }
    if (typeof value !== "string" && typeof value !== "number" && !(value instanceof Uint8Array)) {
        const expected = "one of type number or string or an instance of Buffer or Uint8Array";
        throw invalidType("value", expected, value);
    }
    let start = typeof offset === "string" ? NaN : Math.trunc(offset);
    if (Number.isNaN(start)) {
        start = step > 0 ? 0 : bytes.length;
    } else if (start < 0) {
        start += bytes.length;
    }
    if (typeof value === "number") {
        const method = Uint8Array.prototype[step > 0 ? "indexOf" : "lastIndexOf"];
        return start < 0 && step < 0 ? -1 : method.call(bytes, value & 0xff, Math.max(start, 0));
    }
    const encoding = encodingOf(typeof offset === "string" ? offset : name);
    const unit = encoding.name === "utf16le" ? 2 : 1;
    const whole = typeof value === "string" ? encoding.encode(value) : value;
    if (whole.length === 0) {
        return Math.max(0, Math.min(start, bytes.length));
    }
    if (whole.length < unit) {
        return -1;
    }
    const pattern = whole.length % unit ? whole.subarray(0, -1) : whole;
    let at = step > 0 ? Math.max(start, 0) : Math.min(start, bytes.length - pattern.length);
    if (at < 0 || at > bytes.length) {
        return -1;
    }
    at -= at % unit;
    // In UTF-16, a match may not start in the middle of a unit.
    while ((at = (step > 0 ? find : findLast)(bytes, pattern, at)) > 0 && at % unit !== 0) {
        at += step;
    }
    return at;
}

/** @param {Uint8Array} bytes @param {number} width */
function swapBytes(bytes, width) {
    if (bytes.length % width !== 0) {
        const message = `Buffer size must be a multiple of ${width * 8}-bits`;
        throw codedError(RangeError, "ERR_INVALID_BUFFER_SIZE", message);
    }
    for (let at = 0; at < bytes.length; at += width) {
        for (let low = at, high = at + width - 1; low < high; low++, high--) {
            const byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
    }
    return bytes;
}

/** Writes no part of a character. @param {Uint8Array} bytes @param {unknown} text @param {number} offset @param {number} length @param {unknown} name */
function writeText(bytes, text, offset, length, name) {
    const encoding = encodingOf(name);
    if (typeof text !== "string") {
        throw codedError(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
    }
    const room = Math.min(length, bytes.length - offset);
    let encoded = encoding.encode(text);
    if (encoded.length > room) {
        const isUtf8 = encoding.name === "utf8";
        const odd = encoding.name === "utf16le" ? room % 2 : 0;
        encoded = encoded.subarray(
            0,
            room - (isUtf8 ? encoding.unfinished(encoded.subarray(0, room)) : odd),
        );
    }
    bytes.set(encoded, offset);
    return encoded.length;
}

/** @type {ThisType<Uint8Array> & Record<PropertyKey, Function>} */
const methods = {
    /** @param {unknown} [encoding] @param {any} start @param {any} end */
    toString(encoding, start = 0, end = Infinity) {
        const first = Math.min(Math.max(Math.trunc(start) || 0, 0), this.length);
        const last = Math.min(Math.trunc(end) || 0, this.length);
        if (last <= first) {
            return "";
        }
        const part = last - first < this.length ? subarray.call(this, first, last) : this;
        return encodingOf(encoding === undefined ? "utf8" : `${encoding}` || " ").decode(part);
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
        return (
            checkBytes(other, "otherBuffer").length === this.length &&
            compare(this, /** @type {any} */ (other)) === 0
        );
    },
    /** @param {unknown} other @param {unknown[]} bounds The target's start and end, then ours. */
    compare(other, ...bounds) {
        const target = checkBytes(other, "target");
        const [targetStart = 0, targetEnd = target.length, start = 0, end = this.length] = bounds;
        const theirs = target.subarray(
            checkOffset(targetStart, "targetStart"),
            checkOffset(targetEnd, "targetEnd", target.length),
        );
        const ours = this.subarray(
            checkOffset(start, "sourceStart"),
            checkOffset(end, "sourceEnd", this.length),
        );
        return compare(ours, theirs);
    },
    /** @param {unknown} other */
    copy(other, targetStart = 0, sourceStart = 0, sourceEnd = Infinity) {
        checkBytes(this, "source");
        const isOtherView = ArrayBuffer.isView(other) && !(other instanceof Uint8Array);
        const target = isOtherView ? bytesOf(other) : checkBytes(other, "target");
        const at = toCopyBound(targetStart, "targetStart");
        const start = toCopyBound(sourceStart, "sourceStart", this.length);
        const end = Math.min(
            toCopyBound(sourceEnd, "sourceEnd"),
            this.length,
            start + target.length - at,
        );
        if (end <= start) {
            return 0;
        }
        target.set(end - start < this.length ? subarray.call(this, start, end) : this, at);
        return end - start;
    },
    /** @param {unknown} text @param {any} [offset] @param {any} [length] @param {unknown} [encoding] The two before it may be left out. */
    write(text, offset, length, encoding) {
        if (offset === undefined || (typeof offset === "string" && length === undefined)) {
            return writeText(this, text, 0, this.length, offset);
        }
        checkOffset(offset, "offset", this.length);
        if (length === undefined || typeof length === "string") {
            return writeText(this, text, offset, this.length, length ?? encoding);
        }
        return writeText(this, text, offset, checkOffset(length, "length", this.length), encoding);
    },
    /** @param {any} value @param {any[]} rest An offset and an end, either optional, then an encoding. */
    fill(value, ...rest) {
        const isText = typeof value === "string";
        const named = isText ? rest.findIndex((each) => typeof each === "string") : -1;
        const [offset = 0, end = this.length, name] = named < 0 ? rest : rest.slice(0, named);
        const encoding = encodingOf(isText && checkString(rest[named] ?? name ?? "", "encoding"));
        checkOffset(offset, "offset");
        checkOffset(end, "end", this.length);
        if (!(isText && value) && !ArrayBuffer.isView(value)) {
            return fill.call(this, value, offset, end);
        }
        const pattern = isText ? encoding.encode(value) : bytesOf(value);
        if (pattern.length === 0 && offset < end) {
            throw invalidValue("value", value);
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
    /** @param {unknown} [_] @param {object} [options] */
    inspect(_, options) {
        const { inspect } = require("../util/inspect.js");
        const most = require("./index.js").INSPECT_MAX_BYTES;
        const hex = encodingOf("hex").decode(subarray.call(this, 0, most));
        const left = this.length - most;
        const remainder = left > 0 ? ` ... ${left} more byte${left === 1 ? "" : "s"}` : "";
        const parts = [hex.replace(/..(?!$)/g, "$& ") + remainder];
        // Listing the keys of a large buffer would list every index.
        const names = options && this.length <= 1024 ? Object.keys(this).slice(this.length) : [];
        if (names.length > 0) {
            const extras = Object.fromEntries(names.map((name) => [name, Reflect.get(this, name)]));
            parts.push(
                inspect(extras, { ...options, breakLength: Infinity, compact: true }).slice(2, -2),
            );
        }
        return `<${this.constructor.name} ${parts.filter(Boolean).join(", ")}>`;
    },
};
methods.toLocaleString = methods.toString;
methods[Symbol.for("nodejs.util.inspect.custom")] = methods.inspect;

for (const name of ["ascii", "base64", "base64url", "hex", "latin1", "ucs2", "utf8"]) {
    /** @this {Uint8Array} @param {number} start @param {number} [end] */
    methods[`${name}Slice`] = function (start = 0, end = undefined) {
        if (start < 0 || Number(end) > this.length) {
            throw codedError(RangeError, "ERR_OUT_OF_RANGE", "Index out of range");
        }
        return encodingOf(name).decode(subarray.call(this, start, end));
    };
    /** @this {Uint8Array} @param {unknown} text */
    methods[`${name}Write`] = function (text, offset = 0, length = Infinity) {
        if (offset < 0 || offset > this.length || length < 0) {
            throw outOfBounds(length < 0 && offset <= this.length ? "length" : "offset");
        }
        return writeText(this, text, offset, length, name);
    };
}

module.exports = { MAX_LENGTH, checkBytes, methods, outOfBounds };
