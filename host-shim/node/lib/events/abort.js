// AbortController and AbortSignal.
const { checkArray, checkInteger, checkSignal } = require("../errors/checks.js");
const { codedError } = require("../errors/index.js");
const { defineEventHandler, Event, EventTarget } = require("./target.js");

const permit = Symbol("made by this file");

/** The reason of each signal that has fired. @type {WeakMap<object, unknown>} */
const reasons = new WeakMap();

/** @param {any} signal @param {unknown} reason */
function abort(signal, reason = new DOMException("This operation was aborted", "AbortError")) {
    if (!signal.aborted) {
        reasons.set(signal, reason);
        signal.dispatchEvent(new Event("abort"));
    }
    return signal;
}

class AbortSignal extends EventTarget {
    /** @param {symbol} key */
    constructor(key) {
        if (key !== permit) {
            throw codedError(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
        }
        super();
    }

    get aborted() {
        return reasons.has(this);
    }

    get reason() {
        return reasons.get(this);
    }

    throwIfAborted() {
        if (this.aborted) {
            throw this.reason;
        }
    }

    get [Symbol.toStringTag]() {
        return "AbortSignal";
    }

    /** @param {unknown} _ @param {object} options @param {Function} inspect */
    [Symbol.for("nodejs.util.inspect.custom")](_, options, inspect) {
        return `AbortSignal ${inspect({ aborted: this.aborted }, options)}`;
    }

    /** @param {unknown} [reason] */
    static abort(reason) {
        return abort(new AbortSignal(permit), reason);
    }

    /** @param {number} delay */
    static timeout(delay) {
        checkInteger(delay, "delay", 0, 2 ** 32 - 1);
        const signal = new AbortSignal(permit);
        const reason = new DOMException("The operation was aborted due to timeout", "TimeoutError");
        require("../timers/index.js").setTimeout(abort, delay, signal, reason).unref();
        return signal;
    }

    /** @param {AbortSignal[]} signals */
    static any(signals) {
        const joint = new AbortSignal(permit);
        for (const signal of checkArray(signals, "signals")) {
            checkSignal(signal ?? null, "signals");
            if (signal.aborted) {
                return abort(joint, signal.reason);
            }
            signal.addEventListener("abort", () => abort(joint, signal.reason), { once: true });
        }
        return joint;
    }
}
defineEventHandler(AbortSignal.prototype, "abort");

class AbortController {
    #signal = new AbortSignal(permit);

    get signal() {
        return this.#signal;
    }

    /** @param {unknown} [reason] */
    abort(reason) {
        abort(this.#signal, reason);
    }

    get [Symbol.toStringTag]() {
        return "AbortController";
    }
}

module.exports = { AbortController, AbortSignal };
