// Buffer's methods that read and write numbers, such as readUInt16LE and writeDoubleBE.
const { checkInteger, checkNumber } = require("../errors/checks.js");
const { codedError, invalidType, outOfRange } = require("../errors/index.js");

const scratch = new DataView(new ArrayBuffer(8));
const scratchBytes = new Uint8Array(scratch.buffer);

/** @type {Record<string, (this: Uint8Array, ...args: any[]) => unknown>} */
const numberMethods = {};

/** @param {Uint8Array} bytes @param {number} offset @param {number} width */
function checkRoom(bytes, offset, width) {
    if (
        typeof offset === "number" &&
        bytes[offset] !== undefined &&
        offset + width <= bytes.length
    ) {
        return;
    }
    if (Math.floor(checkNumber(offset, "offset")) !== offset) {
        throw outOfRange("offset", "an integer", offset);
    }
    throw bytes.length < width
        ? codedError(
              RangeError,
              "ERR_BUFFER_OUT_OF_BOUNDS",
              "Attempt to access memory outside buffer bounds",
          )
        : outOfRange("offset", `>= 0 and <= ${bytes.length - width}`, offset);
}

/** @param {Uint8Array} bytes @param {number} offset @param {number} width @param {boolean} isSigned @param {boolean} isLittle */
function readInteger(bytes, offset, width, isSigned, isLittle) {
    checkRoom(bytes, offset, width);
    const step = isLittle ? -1 : 1;
    let at = isLittle ? offset + width - 1 : offset;
    let value = isSigned ? (bytes[at] << 24) >> 24 : bytes[at];
    for (let count = 1; count < width; count++) {
        at += step;
        value = value * 256 + bytes[at];
    }
    return value;
}

/**
 * @param {Uint8Array} bytes
 * @param {number} value
 * @param {number} offset
 * @param {number} width
 * @param {boolean} isSigned
 * @param {boolean} isLittle
 */
function writeInteger(bytes, value, offset, width, isSigned, isLittle) {
    const limit = 2 ** (8 * width - Number(isSigned));
    const least = isSigned ? -limit : 0;
    if (value < least || value > limit - 1) {
        const power = `2 ** ${8 * width - Number(isSigned)}`;
        const inPowers = `>= ${isSigned ? `-(${power})` : 0} and < ${power}`;
        throw outOfRange("value", width > 4 ? inPowers : `>= ${least} and <= ${limit - 1}`, value);
    }
    checkRoom(bytes, offset, width);
    let rest = Math.trunc(value);
    for (let count = 0; count < width; count++) {
        bytes[offset + (isLittle ? count : width - 1 - count)] = rest;
        rest = Math.floor(rest / 256);
    }
    return offset + width;
}

/** @param {string} name @param {number | null} width Null if it is an argument. @param {boolean} isSigned @param {boolean} isLittle */
function addInteger(name, width, isSigned, isLittle) {
    if (width) {
        numberMethods[`read${name}`] = function (offset = 0) {
            return readInteger(this, offset, width, isSigned, isLittle);
        };
        numberMethods[`write${name}`] = function (value, offset = 0) {
            return writeInteger(this, Number(value), offset, width, isSigned, isLittle);
        };
        return;
    }
    numberMethods[`read${name}`] = function (offset, given) {
        return readInteger(this, offset, checkWidth(given), isSigned, isLittle);
    };
    numberMethods[`write${name}`] = function (value, offset, given) {
        return writeInteger(this, Number(value), offset, checkWidth(given), isSigned, isLittle);
    };
}

/** @param {unknown} given */
function checkWidth(given) {
    const width = checkNumber(given, "byteLength");
    if (Math.floor(width) === width && (width < 1 || width > 6)) {
        throw outOfRange("byteLength", ">= 1 and <= 6", width);
    }
    return checkInteger(width, "byteLength");
}

/** @param {string} name @param {string} viewType DataView's name for the type. @param {number} width @param {boolean} isLittle */
function addThroughView(name, viewType, width, isLittle) {
    const get = Reflect.get(scratch, `get${viewType}`);
    const set = Reflect.get(scratch, `set${viewType}`);
    numberMethods[`read${name}`] = function (offset = 0) {
        checkRoom(this, offset, width);
        for (let i = 0; i < width; i++) {
            scratchBytes[i] = this[offset + i];
        }
        return get.call(scratch, 0, isLittle);
    };
    numberMethods[`write${name}`] = function (value, offset = 0) {
        checkRoom(this, offset, width);
        if (viewType.startsWith("Big") && typeof value !== "bigint") {
            throw invalidType("value", "of type bigint", value);
        }
        set.call(scratch, 0, value, isLittle);
        if (typeof value === "bigint" && get.call(scratch, 0, isLittle) !== value) {
            const isSigned = viewType === "BigInt64";
            const range = isSigned ? ">= -(2n ** 63n) and < 2n ** 63n" : ">= 0n and < 2n ** 64n";
            throw outOfRange("value", range, value);
        }
        for (let i = 0; i < width; i++) {
            this[offset + i] = scratchBytes[i];
        }
        return offset + width;
    };
}

for (const order of ["LE", "BE"]) {
    const isLittle = order === "LE";
    for (const kind of ["Int", "UInt"]) {
        const isSigned = kind === "Int";
        addInteger(`${kind}8`, 1, isSigned, isLittle);
        addInteger(`${kind}16${order}`, 2, isSigned, isLittle);
        addInteger(`${kind}32${order}`, 4, isSigned, isLittle);
        addInteger(`${kind}${order}`, null, isSigned, isLittle);
        addThroughView(`Big${kind}64${order}`, isSigned ? "BigInt64" : "BigUint64", 8, isLittle);
    }
    addThroughView(`Float${order}`, "Float32", 4, isLittle);
    addThroughView(`Double${order}`, "Float64", 8, isLittle);
}

for (const name of Object.keys(numberMethods).filter((each) => each.includes("UInt"))) {
    numberMethods[name.replace("UInt", "Uint")] = numberMethods[name];
}

module.exports = { numberMethods };
