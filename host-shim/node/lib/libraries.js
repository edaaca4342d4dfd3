// Opens the system's C libraries, when a module first needs one.
const ffi = require("reheat:ffi");

/** @typedef {Record<string, (...args: any[]) => any>} Symbols */

/**
 * @param {string} file
 * @param {Record<string, string>} signatures For each function, the result's type, then the arguments'.
 * @param {string} suffix What the library adds to each name.
 * @returns {Symbols}
 */
function openLibrary(file, signatures, suffix = "") {
    const names = Object.keys(signatures);
    const definitions = names.map((name) => {
        const [returns, ...args] = signatures[name].split(" ");
        return [name + suffix, { returns, args }];
    });
    const { symbols } = ffi.dlopen(file, Object.fromEntries(definitions));
    return Object.fromEntries(names.map((name) => [name, symbols[name + suffix]]));
}

/** @param {string} file @param {string} feature What needs it. @param {Record<string, string>} signatures @returns {() => Symbols} */
function onFirstUse(file, feature, signatures) {
    /** @type {Symbols | undefined} */
    let symbols;
    return () => {
        try {
            return (symbols ??= openLibrary(file, signatures));
        } catch (/** @type {any} */ error) {
            const message = `${feature} needs the system's ${file}: ${error.message}`;
            throw require("./errors/index.js").codedError(Error, "ERR_DLOPEN_FAILED", message);
        }
    };
}

const abandoned = new FinalizationRegistry((/** @type {() => void} */ free) => free());

/**
 * Returns a function that frees a library's object once. Dropping the owner does so too.
 * @param {object} owner
 * @param {() => void} free It must not refer to the owner.
 */
function freeWith(owner, free) {
    let isFreed = false;
    const freeOnce = () => {
        if (!isFreed) {
            isFreed = true;
            free();
        }
    };
    abandoned.register(owner, freeOnce);
    return freeOnce;
}

module.exports = { addressOf: ffi.ptr, freeWith, onFirstUse, openLibrary, textAt: ffi.CString };
