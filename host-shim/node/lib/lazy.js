// Properties whose values are made on first use. Each becomes an ordinary property when it is first
// read or written.

/** @param {object} owner @param {string} name @param {unknown} value @param {boolean} enumerable */
const settle = (owner, name, value, enumerable) =>
    Reflect.defineProperty(owner, name, { value, enumerable, writable: true, configurable: true });

/** @param {object} object @param {string[]} names @param {(name: string) => unknown} make */
function defineEachLazily(object, names, make, enumerable = false) {
    for (const name of names) {
        Object.defineProperty(object, name, {
            enumerable,
            configurable: true,
            get() {
                // It is undefined if the file that makes it reads it while loading.
                const value = make(name);
                if (value !== undefined) {
                    settle(object, name, value, enumerable);
                }
                return value;
            },
            set(value) {
                settle(this, name, value, enumerable);
            },
        });
    }
}

/** @param {object} object @param {Record<string, () => unknown>} makers */
const defineLazily = (object, makers, enumerable = false) =>
    defineEachLazily(object, Object.keys(makers), (name) => makers[name](), enumerable);

module.exports = { defineEachLazily, defineLazily };
