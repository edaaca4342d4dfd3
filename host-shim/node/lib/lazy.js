// Properties whose values are made on first use.

/**
 * Each becomes an ordinary property when it is first read or written.
 * @param {object} object
 * @param {Record<string, () => unknown>} makers
 * @param {boolean} enumerable
 */
function defineLazily(object, makers, enumerable = false) {
    for (const name of Object.keys(makers)) {
        /** @param {object} owner @param {unknown} value */
        const settle = (owner, value) => {
            Reflect.defineProperty(owner, name, {
                value,
                enumerable,
                writable: true,
                configurable: true,
            });
            return value;
        };
        Object.defineProperty(object, name, {
            enumerable,
            configurable: true,
            get() {
                // It is undefined if the file that makes it reads it while loading.
                const value = makers[name]();
                return value === undefined ? value : settle(object, value);
            },
            set(value) {
                settle(this, value);
            },
        });
    }
}

module.exports = { defineLazily };
