// The contexts of the vm module. Each has a realm of its own, whose globals mirror an object.
//
// The engine's API cannot make a global object forward to another. So the object's properties become
// accessors on the global object before each run, and new globals are copied back after it.
const { installStackHooks } = require("../errors/stack-hooks.js");
const native = require("../native.js");

class Context {
    evaluate = native.newRealm();
    global = this.evaluate("globalThis", "");
    /** The globals that need no copying: the realm's own, and the accessors. @type {Set<PropertyKey>} */
    #settled = new Set(Reflect.ownKeys(this.global));
    /** @type {Set<PropertyKey>} */
    #forwarded = new Set();
    /** The last value of each `var` and function, which cannot become accessors. @type {Map<PropertyKey, unknown>} */
    #declared = new Map();

    /** @param {any} sandbox */
    constructor(sandbox) {
        this.sandbox = sandbox;
        installStackHooks(this.global.Error);
    }

    /** @param {PropertyKey} key @param {boolean | undefined} enumerable */
    #forward(key, enumerable) {
        const { global, sandbox } = this;
        const get = () => (sandbox[key] === sandbox ? global : sandbox[key]);
        const set = (/** @type {unknown} */ value) => Reflect.set(sandbox, key, value);
        const isDefined = Reflect.defineProperty(global, key, {
            get,
            set,
            enumerable,
            configurable: true,
        });
        if (isDefined) {
            this.#forwarded.add(key);
        }
        return isDefined;
    }

    copyIn() {
        const { global, sandbox } = this;
        for (const key of this.#forwarded) {
            if (!(key in sandbox)) {
                Reflect.deleteProperty(global, key);
                this.#forwarded.delete(key);
            }
        }
        // What the object inherits is visible too, up to what every object has.
        for (let owner = sandbox; owner; owner = Object.getPrototypeOf(owner)) {
            if (owner !== sandbox && Object.hasOwn(owner, "hasOwnProperty")) {
                break;
            }
            for (const key of Reflect.ownKeys(owner).filter((each) => !this.#forwarded.has(each))) {
                const isEnumerable = Object.getOwnPropertyDescriptor(owner, key)?.enumerable;
                if (
                    !this.#forward(key, isEnumerable) &&
                    !Object.is(this.#declared.get(key), sandbox[key])
                ) {
                    Reflect.set(global, key, sandbox[key]);
                    this.#declared.set(key, sandbox[key]);
                }
            }
        }
    }

    copyOut() {
        const { global, sandbox } = this;
        for (const key of this.#forwarded) {
            if (!Object.hasOwn(global, key)) {
                Reflect.deleteProperty(sandbox, key);
                this.#forwarded.delete(key);
            }
        }
        for (const key of Reflect.ownKeys(global)) {
            const property = /** @type {PropertyDescriptor} */ (
                Object.getOwnPropertyDescriptor(global, key)
            );
            // A declaration may have replaced one of our accessors.
            const isOurs = this.#forwarded.has(key)
                ? !("value" in property)
                : this.#settled.has(key);
            const isUnchanged =
                this.#declared.has(key) && Object.is(this.#declared.get(key), property.value);
            if (isOurs || isUnchanged) {
                continue;
            }
            this.#settled.delete(key);
            this.#forwarded.delete(key);
            Reflect.defineProperty(sandbox, key, { ...property, configurable: true });
            if (!this.#forward(key, property.enumerable)) {
                this.#declared.set(key, property.value);
            }
        }
    }
}

module.exports = { Context };
