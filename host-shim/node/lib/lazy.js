// Properties whose values are made on first use. Each becomes an ordinary property when it is first
// read or written.

/** Unlike an assignment, it passes over setters. @param {object} owner @param {PropertyKey} name @param {unknown} value */
const defineValue = (owner, name, value, enumerable = false) =>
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
                    defineValue(object, name, value, enumerable);
                }
                return value;
            },
            set(value) {
                defineValue(this, name, value, enumerable);
            },
        });
    }
}

/** @param {object} object @param {Record<string, () => unknown>} makers */
const defineLazily = (object, makers, enumerable = false) =>
    defineEachLazily(object, Object.keys(makers), (name) => makers[name](), enumerable);

module.exports = { defineEachLazily, defineLazily, defineValue };
