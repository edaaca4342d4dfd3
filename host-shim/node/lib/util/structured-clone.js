// structuredClone.
const { defineValue } = require("../lazy.js");
const { classOf } = require("../native.js");
const types = require("./types.js");

const ERROR_TYPES = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/** A copy with no members yet. @param {any} value @param {(inner: any) => any} copy */
function makeShell(value, copy) {
    const kind = classOf(value);
    const Type = Reflect.get(globalThis, kind);
    if (types.isTypedArray(value) || kind === "DataView") {
        return new Type(copy(value.buffer), value.byteOffset, value.length ?? value.byteLength);
    }
    if (types.isBoxedPrimitive(value) && kind !== "Symbol") {
        return Object(value.valueOf());
    }
    switch (kind) {
        case "Object":
        case "Map":
        case "Set":
            return new Type();
        case "Array":
            return new Array(value.length);
        case "Date":
        case "RegExp":
            return new Type(value);
        case "ArrayBuffer":
            return value.slice(0);
        case "SharedArrayBuffer":
            return value;
        case "Error": {
            const error = new (ERROR_TYPES.find(({ name }) => name === value.name) ?? Error)(
                value.message,
            );
            defineValue(error, "stack", value.stack);
            return error;
        }
        default: {
            const shown = kind && typeof value !== "function" ? `#<${kind}>` : String(value);
            throw new DOMException(`${shown} could not be cloned.`, "DataCloneError");
        }
    }
}

/** @param {unknown} original @param {{ transfer?: any[] }} [options] */
function structuredClone(original, options) {
    const copies = new Map((options?.transfer ?? []).map((buffer) => [buffer, buffer.slice(0)]));
    /** @param {any} value @returns {any} */
    function copy(value) {
        if (Object(value) !== value && typeof value !== "symbol") {
            return value;
        }
        if (copies.has(value)) {
            return copies.get(value);
        }
        const shell = makeShell(value, copy);
        copies.set(value, shell);
        const kind = classOf(value);
        if (kind === "Map") {
            [...value].forEach(([key, member]) => shell.set(copy(key), copy(member)));
        } else if (kind === "Set") {
            [...value].forEach((member) => shell.add(copy(member)));
        } else if (kind === "Object" || kind === "Array") {
            for (const key of Object.keys(value)) {
                defineValue(shell, key, copy(value[key]), true);
            }
        }
        return shell;
    }
    const result = copy(original);
    options?.transfer?.forEach((buffer) => buffer.transfer());
    return result;
}

module.exports = structuredClone;
