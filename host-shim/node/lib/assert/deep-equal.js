// Deep equality, strict and loose, by the rules of Node's assert module.
const { bytesOf } = require("../buffer/encodings.js");
const { bytes, classOf } = require("../native.js");
const types = require("../util/types.js");

const { propertyIsEnumerable, toString } = Object.prototype;

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null;

/** Listing its keys would make a string of every index. @param {any} value */
const isLongTypedArray = (value) => ArrayBuffer.isView(value) && value.byteLength > 64;

class Comparison {
    /** The pairs being compared. Meeting one again means that both sides have the same cycle. @type {[object, object][]} */
    open = [];

    /** @param {boolean} isStrict */
    constructor(isStrict) {
        this.isStrict = isStrict;
    }

    /** @param {any} a @param {any} b @returns {boolean} */
    equal(a, b) {
        if (Object.is(a, b)) {
            return true;
        }
        if (!isObject(a) || !isObject(b)) {
            return !this.isStrict && !isObject(a) && !isObject(b) && a == b;
        }
        if (
            toString.call(a) !== toString.call(b) ||
            (this.isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))
        ) {
            return false;
        }
        if (this.open.some(([left, right]) => left === a && right === b)) {
            return true;
        }
        this.open.push([a, b]);
        const result =
            this.equalContents(a, b) && (isLongTypedArray(a) || this.equalProperties(a, b));
        this.open.pop();
        return result;
    }

    /** Compares what is not in properties. @param {any} a @param {any} b */
    equalContents(a, b) {
        const kind = classOf(a);
        if (Array.isArray(a)) {
            return a.length === b.length;
        }
        if (kind !== classOf(b)) {
            return kind === "Proxy" || classOf(b) === "Proxy";
        }
        if (types.isTypedArray(a) && !this.isStrict) {
            return (
                a.length === b.length &&
                a.every((/** @type {unknown} */ each, /** @type {number} */ i) => each === b[i])
            );
        }
        if (ArrayBuffer.isView(a) || types.isAnyArrayBuffer(a)) {
            return bytes.compare(bytesOf(a), bytesOf(b)) === 0;
        }
        if (kind === "Object" && !(a instanceof Error)) {
            return toString.call(a) !== "[object URL]" || a.href === b.href;
        }
        if (kind === "Date" || types.isBoxedPrimitive(a)) {
            const { valueOf } = Reflect.get(globalThis, kind).prototype;
            return Object.is(valueOf.call(a), valueOf.call(b));
        }
        if (kind === "RegExp") {
            return String(a) === String(b) && a.lastIndex === b.lastIndex;
        }
        if (kind === "Map" || kind === "Set") {
            return a.size === b.size && this.equalEntries(a, b);
        }
        if (a instanceof Error) {
            return ["name", "message", "cause", "errors"].every((key) =>
                this.equal(Reflect.get(a, key), b[key]),
            );
        }
        return true;
    }

    /** Pairs off the entries of two maps or sets, in any order. @param {any} a @param {any} b */
    equalEntries(a, b) {
        const unmatched = new Map(b.entries());
        const isMap = classOf(a) === "Map";
        const others = [...a.entries()].filter(
            ([key, value]) =>
                !(
                    unmatched.has(key) &&
                    this.equal(value, unmatched.get(key)) &&
                    unmatched.delete(key)
                ),
        );
        return others.every(([key, value]) => {
            // A match is deleted, so entries in the same order are each found at the first try.
            for (const [otherKey, otherValue] of unmatched) {
                if (this.equal(key, otherKey) && (!isMap || this.equal(value, otherValue))) {
                    return unmatched.delete(otherKey);
                }
            }
            return false;
        });
    }

    /** @param {any} a @param {any} b */
    equalProperties(a, b) {
        /** @param {object} value */
        const keysOf = (value) =>
            this.isStrict
                ? Reflect.ownKeys(value).filter((key) => propertyIsEnumerable.call(value, key))
                : Object.keys(value);
        const keys = keysOf(a);
        return (
            keys.length === keysOf(b).length &&
            keys.every((key) => propertyIsEnumerable.call(b, key) && this.equal(a[key], b[key]))
        );
    }
}

/** @param {unknown} a @param {unknown} b @param {boolean} isStrict */
const isDeepEqual = (a, b, isStrict) => new Comparison(isStrict).equal(a, b);

module.exports = { isDeepEqual };
