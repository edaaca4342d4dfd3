// The util module.
const {
    SYSTEM_ERRORS,
    checkFunction,
    codedError,
    invalidType,
    invalidValue,
} = require("../errors/index.js");
const { format, formatWithOptions } = require("./format.js");
const { inspect } = require("./inspect.js");
const { defineLazily } = require("../lazy.js");
const loop = require("../loop.js");
const { colorize, colors, stripEscapes } = require("./terminal-text.js");

const promisified = Symbol.for("nodejs.util.promisify.custom");

/** @param {any} original */
function promisify(original) {
    checkFunction(original, "original");
    if (original[promisified]) {
        return original[promisified];
    }
    /** @this {unknown} @param {unknown[]} args */
    function wrapper(...args) {
        return new Promise((resolve, reject) => {
            /** @param {unknown} error @param {unknown} value */
            const settle = (error, value) => (error ? reject(error) : resolve(value));
            original.call(this, ...args, settle);
        });
    }
    Object.defineProperty(wrapper, promisified, { value: wrapper, configurable: true });
    return Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = promisified;

/** @param {(...args: any[]) => Promise<unknown>} original */
function callbackify(original) {
    checkFunction(original, "original");
    /** @param {unknown} reason */
    const asError = (reason) =>
        reason ||
        Object.assign(
            codedError(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"),
            { reason },
        );
    return /** @this {unknown} @param {any[]} args */ function (...args) {
        const callback = args.pop();
        checkFunction(callback, "last argument");
        original.apply(this, args).then(
            (value) => loop.nextTick(() => callback.call(this, null, value)),
            (reason) => loop.nextTick(() => callback.call(this, asError(reason))),
        );
    };
}

/** @param {Function} child @param {Function} parent */
function inherits(child, parent) {
    checkFunction(child, "ctor");
    if (parent?.prototype === undefined) {
        throw invalidType("superCtor", "of type function", parent);
    }
    Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
    Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** @param {Function} original @param {string} message @param {string} [code] */
function deprecate(original, message, code) {
    let hasWarned = false;
    /** @this {unknown} @param {unknown[]} args */
    function deprecated(...args) {
        if (!hasWarned) {
            hasWarned = true;
            require("../process/index.js").emitWarning(message, "DeprecationWarning", code);
        }
        return new.target
            ? Reflect.construct(original, args, new.target)
            : original.apply(this, args);
    }
    deprecated.prototype = original.prototype;
    return Object.setPrototypeOf(deprecated, original);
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

/** @param {string | string[]} style @param {string} text */
function styleText(style, text) {
    return [style].flat().reduceRight((styled, name) => {
        if (!Object.hasOwn(colors, name)) {
            throw invalidValue("format", name, "must name a style");
        }
        return colorize(styled, name);
    }, text);
}

module.exports = {
    callbackify,
    debuglog,
    deprecate,
    format,
    formatWithOptions,
    inherits,
    inspect,
    promisify,
    styleText,
    getSystemErrorName: (/** @type {number} */ errno) =>
        SYSTEM_ERRORS[-errno]?.[0] ?? `Unknown system error ${errno}`,
    isArray: Array.isArray,
    isDeepStrictEqual: (/** @type {unknown} */ a, /** @type {unknown} */ b) =>
        require("../assert/deep-equal.js").isDeepEqual(a, b, true),
    stripVTControlCharacters: stripEscapes,
    types: require("./types.js"),
};
defineLazily(
    module.exports,
    {
        TextDecoder: () => require("../buffer/text-codec.js").TextDecoder,
        TextEncoder: () => require("../buffer/text-codec.js").TextEncoder,
        parseArgs: () => require("./parse-args.js"),
    },
    true,
);
