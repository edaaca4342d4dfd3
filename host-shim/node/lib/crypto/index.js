// The crypto module. Random values come from the kernel, and need no library.
const { bytesOf } = require("../buffer/encodings.js");
const { Buffer } = require("../buffer/index.js");
const { checkInteger } = require("../errors/checks.js");
const { checkCall, outOfRange } = require("../errors/index.js");
const { toView } = require("../fs/arguments.js");
const { callLater } = require("../fs/later.js");
const { defineEachLazily, defineLazily } = require("../lazy.js");
const native = require("../native.js");

const hashes = () => require("./hashes.js");
const RANDOM_RANGE = 2 ** 48;
const MOST_WEB_RANDOM_BYTES = 65536;

/** Offset and size count elements. @param {any} target @param {unknown} offset @param {unknown} [size] */
function randomFillSync(target, offset = 0, size = undefined) {
    const bytes = native.classOf(target).endsWith("ArrayBuffer")
        ? bytesOf(target)
        : toView(target, "buf");
    const width = target.BYTES_PER_ELEMENT ?? 1;
    const length = bytes.length / width;
    const start = checkInteger(offset, "offset", 0, length);
    const end = start + checkInteger(size ?? length - start, "size", 0, length - start);
    let rest = bytes.subarray(start * width, end * width);
    while (rest.length > 0) {
        rest = rest.subarray(checkCall(native.system.getrandom(rest), "getrandom"));
    }
    return target;
}

/** @param {unknown} size */
const randomBytes = (size) => randomFillSync(Buffer.alloc(size));

/** @param {unknown[]} bounds The least, which may be left out, and one more than the most. */
function randomInt(...bounds) {
    const max = checkInteger(bounds.pop(), "max");
    const min = checkInteger(bounds[0] ?? 0, "min");
    if (max <= min) {
        throw outOfRange("max", `greater than the value of "min" (${min})`, max);
    }
    const range = checkInteger(max - min, "max - min", 1, RANDOM_RANGE - 1);
    // Values past the last whole multiple of the range would favour small results.
    let value;
    do {
        value = randomBytes(6).readUIntBE(0, 6);
    } while (value >= RANDOM_RANGE - (RANDOM_RANGE % range));
    return min + (value % range);
}

function randomUUID() {
    const bytes = randomBytes(16);
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** @param {any} array */
function getRandomValues(array) {
    if (!/(Int|Uint)\d+(Clamped)?Array/.test(native.classOf(array))) {
        throw new DOMException(
            "The data argument must be an integer-type TypedArray",
            "TypeMismatchError",
        );
    }
    if (array.byteLength > MOST_WEB_RANDOM_BYTES) {
        throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
    }
    return randomFillSync(array);
}

/** @param {Function} work @param {boolean} isOptional Whether it returns the result if there is no callback. */
const withCallback =
    (work, isOptional) =>
    (/** @type {unknown[]} */ ...args) => {
        if (isOptional && typeof args.at(-1) !== "function") {
            return work(...args);
        }
        const callback = args.pop();
        return callLater(() => [work(...args)], callback);
    };

const subtle = require("../module/lacking.js").complete("crypto.subtle", {
    /** @param {any} algorithm @param {ArrayBuffer} data */
    async digest(algorithm, data) {
        const name = String(algorithm?.name ?? algorithm).toLowerCase();
        if (!["sha-1", "sha-256", "sha-384", "sha-512"].includes(name)) {
            throw new DOMException("Unrecognized algorithm name", "NotSupportedError");
        }
        return hashes().hash(name.replace("-", ""), bytesOf(data), "buffer").buffer;
    },
});

/** @type {Record<string, any>} */
const crypto = {
    getFips: () => 0,
    getRandomValues,
    pbkdf2: withCallback((/** @type {unknown[]} */ ...args) => crypto.pbkdf2Sync(...args), false),
    pseudoRandomBytes: withCallback(randomBytes, true),
    randomBytes: withCallback(randomBytes, true),
    randomFill: withCallback(randomFillSync, false),
    randomFillSync,
    randomInt: withCallback(randomInt, true),
    randomUUID,
    scrypt: withCallback((/** @type {unknown[]} */ ...args) => crypto.scryptSync(...args), false),
    subtle,
    webcrypto: { getRandomValues, randomUUID, subtle },
};
const FROM_LIBRARY =
    "Hash Hmac createHash createHmac getHashes hash pbkdf2Sync scryptSync timingSafeEqual";
defineEachLazily(crypto, FROM_LIBRARY.split(" "), (name) => Reflect.get(hashes(), name), true);
defineLazily(
    crypto,
    { constants: () => ({ ...require("../npm/constants.bundle.js").crypto }) },
    true,
);

module.exports = crypto;
