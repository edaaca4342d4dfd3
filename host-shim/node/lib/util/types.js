// The util/types module.
const { classOf } = require("../native.js");

/** @param {string[]} classes @returns {(value: unknown) => boolean} */
const isOneOf =
    (...classes) =>
    (value) =>
        classes.includes(classOf(value));

const TYPED_ARRAYS =
    `Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64`
        .split(" ")
        .map((element) => `${element}Array`);
const BOXES = ["Number", "String", "Boolean", "BigInt", "Symbol"];
const NAMED_AS_CLASS = [
    "ArrayBuffer",
    "DataView",
    "Date",
    "Map",
    "Promise",
    "Proxy",
    "RegExp",
    "Set",
    "SharedArrayBuffer",
    "WeakMap",
    "WeakSet",
];

/** @type {Record<string, (value: any) => boolean>} */
const types = {
    isAnyArrayBuffer: isOneOf("ArrayBuffer", "SharedArrayBuffer"),
    isArgumentsObject: isOneOf("Arguments"),
    isArrayBufferView: ArrayBuffer.isView,
    isAsyncFunction: isOneOf("AsyncFunction", "AsyncGeneratorFunction"),
    isBoxedPrimitive: isOneOf(...BOXES),
    // There are no keys and no addons, so no value is one of these three.
    isCryptoKey: () => false,
    isExternal: () => false,
    isKeyObject: () => false,
    isGeneratorFunction: isOneOf("GeneratorFunction", "AsyncGeneratorFunction"),
    isGeneratorObject: isOneOf("Generator", "AsyncGenerator"),
    isMapIterator: isOneOf("Map Iterator"),
    isModuleNamespaceObject: (value) =>
        classOf(value) === "Object" &&
        !Object.getPrototypeOf(value) &&
        value[Symbol.toStringTag] === "Module",
    isNativeError: isOneOf("Error"),
    isSetIterator: isOneOf("Set Iterator"),
    isTypedArray: isOneOf(...TYPED_ARRAYS),
};
for (const name of [...NAMED_AS_CLASS, ...TYPED_ARRAYS]) {
    types[`is${name}`] = isOneOf(name);
}
for (const name of BOXES) {
    types[`is${name}Object`] = isOneOf(name);
}

module.exports = types;
