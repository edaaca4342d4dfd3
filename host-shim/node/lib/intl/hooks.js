// Sends the builtins that depend on a locale to ICU. Without ICU, the engine's own still answer.

/** @param {any} prototype @param {string} name @param {string} replacement An export of methods.js. */
function redirect(prototype, name, replacement) {
    const own = prototype[name];
    /** @type {Function | undefined} */
    let method;
    const { [name]: value } = {
        /** @param {unknown[]} args */
        [name](...args) {
            method ??= require("./icu.js").isAvailable()
                ? Reflect.get(require("./methods.js"), replacement)
                : own;
            return Reflect.apply(/** @type {Function} */ (method), this, args);
        },
    };
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
}

redirect(String.prototype, "localeCompare", "compare");
redirect(Number.prototype, "toLocaleString", "formatNumber");
redirect(BigInt.prototype, "toLocaleString", "formatNumber");
redirect(Date.prototype, "toLocaleString", "formatDateAndTime");
redirect(Date.prototype, "toLocaleDateString", "formatDate");
redirect(Date.prototype, "toLocaleTimeString", "formatTime");
