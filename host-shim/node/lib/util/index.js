// The util module.
const { checkBoolean, checkInteger, checkSignal, checkString } = require("../errors/checks.js");
const { invalidType, invalidValue, outOfRange } = require("../errors/index.js");
const { defineLazily } = require("../lazy.js");
const { format, formatWithOptions, inspect } = require("./inspect.js");
const { stripEscapes } = require("./terminal-text.js");
const types = require("./types.js");

const systemErrors = () => require("../errors/system-errors.js");

/** @param {Function} child @param {Function} parent */
function inherits(child, parent) {
    for (const [name, value] of Object.entries({ ctor: child, superCtor: parent })) {
        if (value === undefined || value === null) {
            throw invalidType(name, "of type function", value);
        }
    }
    if (parent.prototype === undefined) {
        throw invalidType("superCtor.prototype", "of type object", undefined);
    }
    Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
    Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** @param {string} section */
function debuglog(section) {
    const process = require("../process/index.js");
    const name = section.toUpperCase();
    /** @type {string[]} */
    const wanted = (process.env.NODE_DEBUG ?? "").toUpperCase().split(",");
    const enabled = wanted.some((each) =>
        each.endsWith("*") ? name.startsWith(each.slice(0, -1)) : each === name,
    );
    /** @param {unknown[]} args */
    const log = (...args) =>
        void (enabled && process.stderr.write(`${name} ${process.pid}: ${format(...args)}\n`));
    return Object.assign(log, { enabled });
}

/** @param {string | string[]} style @param {unknown} text @param {{ stream?: any, validateStream?: boolean }} [options] */
function styleText(style, text, options) {
    const plain = checkString(text, "text");
    const styled = [style].flat().reduceRight((inner, name) => {
        if (typeof name !== "string" || !Object.hasOwn(inspect.colors, name)) {
            throw invalidValue("format", name, "must name a style");
        }
        const [on, off] = /** @type {number[]} */ (inspect.colors[name]);
        return `\x1b[${on}m${inner}\x1b[${off}m`;
    }, plain);
    const { stream = process.stdout, validateStream = true } = options ?? {};
    if (!checkBoolean(validateStream, "options.validateStream")) {
        return styled;
    }
    if (typeof stream?.write !== "function") {
        throw invalidType(
            "stream",
            "an instance of ReadableStream, WritableStream, or Stream",
            stream,
        );
    }
    return require("../tty/colors.js").showsColors(stream) ? styled : plain;
}

/** @param {unknown} errno */
function getSystemErrorName(errno) {
    const number = checkInteger(errno, "err");
    if (number >= 0) {
        throw outOfRange("err", "a negative integer", errno);
    }
    return systemErrors()[-number]?.[0] ?? `Unknown system error ${errno}`;
}

/** @param {AbortSignal} signal */
async function aborted(signal) {
    if (!checkSignal(signal ?? null, "signal")?.aborted) {
        await new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
    }
}

/** Deprecated, and still called by older packages. @type {Record<string, (value: any, other?: any) => unknown>} */
const legacy = {
    _extend: (target, source) =>
        typeof source === "object" ? Object.assign(target, source) : target,
    isArray: Array.isArray,
    isBoolean: (value) => typeof value === "boolean",
    isBuffer: (value) => Buffer.isBuffer(value),
    isDate: types.isDate,
    isError: (value) => types.isNativeError(value) || value instanceof Error,
    isFunction: (value) => typeof value === "function",
    isNull: (value) => value === null,
    isNullOrUndefined: (value) => value === null || value === undefined,
    isNumber: (value) => typeof value === "number",
    isObject: (value) => value !== null && typeof value === "object",
    isPrimitive: (value) => Object(value) !== value,
    isRegExp: types.isRegExp,
    isString: (value) => typeof value === "string",
    isSymbol: (value) => typeof value === "symbol",
    isUndefined: (value) => value === undefined,
    log(...args) {
        const [, month, day, , time] = new Date().toString().split(" ");
        console.log("%s - %s", `${Number(day)} ${month} ${time}`, format(...args));
    },
};

module.exports = {
    ...legacy,
    ...require("./callbacks.js"),
    aborted,
    debug: debuglog,
    debuglog,
    format,
    formatWithOptions,
    getSystemErrorMap: () =>
        new Map(Object.entries(systemErrors()).map(([errno, texts]) => [-errno, [...texts]])),
    getSystemErrorName,
    inherits,
    inspect,
    isDeepStrictEqual: (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
        require("../assert/deep-equal.js").isDeepEqual(a, b, true),
    stripVTControlCharacters: (/** @type {unknown} */ text) =>
        stripEscapes(checkString(text, "str")),
    styleText,
    toUSVString: (/** @type {unknown} */ value) => `${value}`.toWellFormed(),
    types,
};
defineLazily(
    module.exports,
    {
        TextDecoder: () => require("../buffer/text-codec.js").TextDecoder,
        TextEncoder: () => require("../buffer/text-codec.js").TextEncoder,
        parseEnv: () => require("./parse-env.js"),
        parseArgs: () => require("./parse-args.js"),
    },
    true,
);
