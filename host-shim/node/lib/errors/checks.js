// Checks arguments, and throws Node's error for a wrong one. Each check returns its value.
const errors = () => require("./index.js");

/** @template T @param {string} type @returns {(value: unknown, name: string) => T} */
const checkerOf = (type) => (value, name) => {
    if (typeof value !== type) {
        throw errors().invalidType(name, `of type ${type}`, value);
    }
    return /** @type {T} */ (value);
};

/** @type {(value: unknown, name: string) => boolean} */
const checkBoolean = checkerOf("boolean");
/** @type {(value: unknown, name: string) => Function} */
const checkFunction = checkerOf("function");
/** @type {(value: unknown, name: string) => number} */
const checkNumber = checkerOf("number");
/** @type {(value: unknown, name: string) => string} */
const checkString = checkerOf("string");

/** @param {any} value @param {string} name @returns {Record<string, any>} */
function checkObject(value, name) {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
        throw errors().invalidType(name, "of type object", value);
    }
    return value;
}

/** @param {unknown} value @param {string} name @returns {any[]} */
function checkArray(value, name) {
    if (!Array.isArray(value)) {
        throw errors().invalidType(name, "an instance of Array", value);
    }
    return value;
}

/** @param {unknown} value @param {string} name */
function checkInteger(
    value,
    name,
    least = -Number.MAX_SAFE_INTEGER,
    most = Number.MAX_SAFE_INTEGER,
) {
    const number = checkNumber(value, name);
    if (!Number.isInteger(number)) {
        throw errors().outOfRange(name, "an integer", number);
    }
    if (number < least || number > most) {
        throw errors().outOfRange(name, `>= ${least} && <= ${most}`, number);
    }
    return number;
}

/** It may be undefined. @param {any} signal @returns {AbortSignal | undefined} */
function checkSignal(signal, name = "options.signal") {
    if (signal !== undefined && (Object(signal) !== signal || !("aborted" in signal))) {
        throw errors().invalidType(name, "an instance of AbortSignal", signal);
    }
    return signal;
}

/** @param {AbortSignal | undefined} signal */
function checkNotAborted(signal) {
    if (signal?.aborted) {
        throw new (errors().AbortError)(signal);
    }
}

/**
 * Calls `onAbort` with an AbortError if the signal fires. Returns a function that cancels this.
 * @param {AbortSignal | undefined} signal
 * @param {(error: Error) => void} onAbort
 */
function whenAborted(signal, onAbort) {
    const listener = () => onAbort(new (errors().AbortError)(signal));
    signal?.addEventListener("abort", listener, { once: true });
    return () => signal?.removeEventListener("abort", listener);
}

module.exports = {
    checkArray,
    checkBoolean,
    checkFunction,
    checkInteger,
    checkNotAborted,
    checkNumber,
    checkObject,
    checkSignal,
    checkString,
    whenAborted,
};
