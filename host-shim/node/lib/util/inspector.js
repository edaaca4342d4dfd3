// The workings of inspect.js. They are Node's own code, from a package that is made for browsers.
// This file replaces the package's guesses about a value with what the engine knows.
const native = require("../native.js");
const load = require("../npm/inspect.bundle.js");
const { inspect, objectFunctions } = require("./inspect.js");
const { displayWidth } = require("./terminal-text.js");
const types = require("./types.js");

/** The numbers of the package's modules. They change with its version. */
const MODULES = { main: 339, errors: 638, types: 567, util: 641, binding: 763, primordials: 951 };

const { ALL_PROPERTIES, kPending, kRejected } = load(MODULES.binding).constants;
const { getOwnPropertyDescriptor, hasOwn } = Object;
const { propertyIsEnumerable } = Object.prototype;
const iteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);
const UNKNOWN_ITEMS = { [Symbol.for("nodejs.util.inspect.custom")]: () => "<items unknown>" };

/** @param {string | symbol} key */
const isIndex = (key) =>
    typeof key === "string" && String(Number(key) >>> 0) === key && Number(key) < 2 ** 32 - 1;

/** Null stands for what a revoked proxy has lost. @param {any} value @param {boolean} withHandler @returns {unknown} */
function getProxyDetails(value, withHandler) {
    if (!types.isProxy(value)) {
        return undefined;
    }
    try {
        const target = native.proxyTarget(value);
        if (withHandler) {
            return [target, native.proxyHandler(value)];
        }
        return types.isProxy(target) ? getProxyDetails(target, false) : target;
    } catch {
        return null;
    }
}

Object.assign(load(MODULES.binding), {
    getConstructorName: native.classOf,
    /** @param {object} list @param {number} filter */
    getOwnNonIndexProperties(list, filter) {
        const keys = Reflect.ownKeys(list);
        return keys
            .slice(keys.findLastIndex(isIndex) + 1)
            .filter((key) => filter === ALL_PROPERTIES || propertyIsEnumerable.call(list, key));
    },
    getPromiseDetails: (/** @type {unknown} */ promise) => [
        [kPending, "fulfilled", kRejected][native.promiseState(promise)],
        native.promiseResult(promise),
    ],
    getProxyDetails,
    /** The engine cannot list an iterator or a weak collection. @param {unknown} _ @param {boolean} isIterator */
    previewEntries: (_, isIterator) => (isIterator ? [[UNKNOWN_ITEMS], false] : []),
});
Object.assign(load(MODULES.types), types);
Object.assign(load(MODULES.util), {
    isError: (/** @type {unknown} */ value) => types.isNativeError(value) || value instanceof Error,
    /** Unlike an array's own, it does not copy long texts. @param {string[]} texts @param {string} separator */
    join(texts, separator) {
        let whole = texts[0] ?? "";
        for (let i = 1; i < texts.length; i++) {
            whole += separator + texts[i];
        }
        return whole;
    },
});

const primordials = load(MODULES.primordials);
for (const name in objectFunctions) {
    primordials[`Object${name[0].toUpperCase()}${name.slice(1)}`] = objectFunctions[name].value;
}
Object.assign(primordials, {
    ErrorCaptureStackTrace: Error.captureStackTrace,
    // "%s" ignores the toString of the classes named here. Node lists them before it adds its own.
    globalThis: Object.fromEntries(
        Object.getOwnPropertyNames(globalThis)
            .filter((name) => !/^(Buffer$|URL)/.test(name))
            .map((name) => [name, true]),
    ),
    internalBinding: () => ({ getStringWidth: displayWidth }),
    /** The engine's iterators inherit from Iterator, which Node 20 lacks. @param {object} owner @param {PropertyKey} key */
    ObjectGetOwnPropertyDescriptor: (owner, key) =>
        owner === iteratorPrototype && key === "constructor"
            ? undefined
            : getOwnPropertyDescriptor(owner, key),
    /** For "%s", Node 20 takes Symbol.toPrimitive as it does toString. @param {object} owner @param {PropertyKey} key */
    ObjectPrototypeHasOwnProperty: (owner, key) =>
        hasOwn(owner, key) || (key === "toString" && hasOwn(owner, Symbol.toPrimitive)),
    TypedArrayPrototypeGetLength: (/** @type {unknown} */ list) =>
        Reflect.get(typedArrayPrototype, "length", list),
    /** The package copies a typed array that has no prototype, with the class of this name. @param {unknown} list */
    TypedArrayPrototypeGetSymbolToStringTag(list) {
        const name = native.classOf(list);
        primordials[name] ??= Reflect.get(globalThis, name);
        return name;
    },
});

const { isStackOverflowError } = load(MODULES.errors);
/** The package would replace any other error with one of its own. @param {unknown} error */
load(MODULES.errors).isStackOverflowError = (error) => {
    if (!isStackOverflowError(error)) {
        throw error;
    }
    return true;
};

module.exports = load(MODULES.main);
module.exports.inspect.exposed = inspect;
