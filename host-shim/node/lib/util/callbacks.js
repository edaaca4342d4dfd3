// The functions of util that wrap another function.
const { checkFunction, checkString } = require("../errors/checks.js");
const { codedError } = require("../errors/index.js");
const { nextTick } = require("../loop.js");

const promisified = Symbol.for("nodejs.util.promisify.custom");

/** @param {any} original */
function promisify(original) {
    checkFunction(original, "original");
    const mark = (/** @type {Function} */ value) =>
        Object.defineProperty(value, promisified, { value, configurable: true });
    if (original[promisified]) {
        return mark(checkFunction(original[promisified], "util.promisify.custom"));
    }
    /** @this {unknown} @param {unknown[]} args */
    function wrapper(...args) {
        return new Promise((resolve, reject) => {
            /** @param {unknown} error @param {unknown} value */
            const settle = (error, value) => (error ? reject(error) : resolve(value));
            original.call(this, ...args, settle);
        });
    }
    Object.setPrototypeOf(wrapper, Object.getPrototypeOf(original));
    return Object.defineProperties(mark(wrapper), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = promisified;

/** @param {(...args: any[]) => Promise<unknown>} original */
function callbackify(original) {
    checkFunction(original, "original");
    const message = "Promise was rejected with falsy value";
    /** @param {unknown} reason */
    const asError = (reason) =>
        reason ||
        Object.assign(codedError(Error, "ERR_FALSY_VALUE_REJECTION", message), { reason });
    /** @this {unknown} @param {any[]} args */
    function wrapper(...args) {
        const callback = checkFunction(args.pop(), "last argument");
        original.apply(this, args).then(
            (value) => nextTick(() => callback.call(this, null, value)),
            (reason) => nextTick(() => callback.call(this, asError(reason))),
        );
    }
    return Object.defineProperties(wrapper, {
        ...Object.getOwnPropertyDescriptors(original),
        length: { value: original.length + 1 },
        name: { value: `${original.name}Callbackified` },
    });
}

/** @param {Function} original @param {string} message @param {string} [code] It is reported once in all. */
function deprecate(original, message, code) {
    if (code !== undefined) {
        checkString(code, "code");
    }
    const key = code ?? Symbol();
    /** @this {unknown} @param {unknown[]} args */
    function deprecated(...args) {
        require("../process/warnings.js").deprecateOnce(message, key);
        return new.target
            ? Reflect.construct(original, args, new.target)
            : original.apply(this, args);
    }
    if (original.prototype) {
        deprecated.prototype = original.prototype;
    }
    return Object.setPrototypeOf(deprecated, original);
}

module.exports = { callbackify, deprecate, promisify };
