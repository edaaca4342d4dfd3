// The mock functions of node:test.
const { checkFunction } = require("../errors/checks.js");

/** The `mock` property of a mock function. */
class MockContext {
    /** @type {object[]} */
    calls = [];
    /** The implementation for one call, by the call's number. @type {Map<number, Function>} */
    _once = new Map();

    /** @param {Function} implementation @param {() => void} restore */
    constructor(implementation, restore) {
        this._implementation = implementation;
        this.restore = restore;
    }

    callCount() {
        return this.calls.length;
    }

    resetCalls() {
        this.calls = [];
    }

    /** @param {Function} implementation */
    mockImplementation(implementation) {
        this._implementation = checkFunction(implementation, "implementation");
    }

    /** @param {Function} implementation */
    mockImplementationOnce(implementation, call = this.calls.length) {
        this._once.set(call, checkFunction(implementation, "implementation"));
    }
}

class MockTracker {
    /** @type {MockContext[]} */
    #contexts = [];

    /** @param {Function} original @param {Function} implementation @param {() => void} [restore] */
    fn(original = function () {}, implementation = original, restore = undefined) {
        const context = new MockContext(checkFunction(implementation, "implementation"), () =>
            restore ? restore() : context.mockImplementation(original),
        );
        this.#contexts.push(context);
        /** @param {unknown} receiver @param {unknown[]} args @param {Function} [target] Of a `new`. */
        const record = (receiver, args, target) => {
            const action = context._once.get(context.calls.length) ?? context._implementation;
            const call = {
                arguments: args,
                error: undefined,
                result: undefined,
                target,
                this: receiver,
            };
            try {
                call.result = target
                    ? Reflect.construct(action, args, target)
                    : Reflect.apply(action, receiver, args);
                return call.result;
            } catch (/** @type {any} */ error) {
                call.error = error;
                throw error;
            } finally {
                context.calls.push(call);
            }
        };
        return new Proxy(original, {
            apply: (_, receiver, args) => record(receiver, args),
            construct: (target, args) => Object(record(undefined, args, target)),
            get: (target, key) => (key === "mock" ? context : Reflect.get(target, key)),
        });
    }

    /** @param {any} object @param {PropertyKey} name @param {Function} implementation */
    method(object, name, implementation = object[name]) {
        const own = Object.getOwnPropertyDescriptor(object, name);
        const restore = () =>
            void (own ? Object.defineProperty(object, name, own) : delete object[name]);
        const value = this.fn(checkFunction(object[name], "methodName"), implementation, restore);
        Object.defineProperty(object, name, { value, writable: true, configurable: true });
        return value;
    }

    restoreAll() {
        this.#contexts.toReversed().forEach((context) => context.restore());
    }

    reset() {
        this.restoreAll();
        this.#contexts = [];
    }
}
require("../module/lacking.js").complete("test.mock", MockTracker.prototype);

module.exports = { MockTracker };
