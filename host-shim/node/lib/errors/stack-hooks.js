// Gives errors the `stack` that they have in V8. The engine only records the frames as text, which
// is cheap. stack.js makes the rest when `stack` is first read, as V8 does.

/** @param {ErrorConstructor} Type The `Error` of one realm. */
function installStackHooks(Type) {
    const getFrames = /** @type {any} */ (Type.prototype).__lookupGetter__("stack");
    const capture = Type.captureStackTrace;
    const hidden = { writable: true, configurable: true };

    /** @this {object} @param {unknown} value */
    function set(value) {
        const enumerable = !require("./stack.js").isCaptured(this);
        Reflect.defineProperty(this, "stack", { ...hidden, value, enumerable });
    }

    Object.defineProperty(Type.prototype, "stack", {
        get() {
            return require("./stack.js").stackOf(this, getFrames.call(this), Type);
        },
        set,
    });
    // The engine's own hook would run at every throw, and its call sites lack most methods.
    Object.defineProperty(Type, "prepareStackTrace", { ...hidden, value: undefined });

    Type.captureStackTrace = function captureStackTrace(target, above) {
        const holder = { stack: "" };
        capture(holder, typeof above === "function" ? above : captureStackTrace);
        const { restart, stackOf } = require("./stack.js");
        const get = () => stackOf(target, holder.stack, Type);
        Object.defineProperty(target, "stack", { get, set, configurable: true, enumerable: false });
        restart(target);
    };
}

module.exports = { installStackHooks };
