// The events module. EventEmitter is a plain function, since older code calls it on its own objects.
//
// Packages read `_events`, so it is laid out as in Node: one listener, or an array of several.
const { checkBoolean, checkFunction, checkNumber } = require("../errors/checks.js");
const { defineLazily } = require("../lazy.js");

/** @typedef {string | symbol} Name */
/** @typedef {Function & { listener?: Function }} Listener A `once` wrapper knows what it wraps. */

const errorMonitor = Symbol("events.errorMonitor");
const captureRejectionSymbol = Symbol.for("nodejs.rejection");
const captures = Symbol("kCapture");
const errors = () => require("../errors/index.js");
let defaultLimit = 10;

/** @type {any} */
const EventEmitter = function EventEmitter(/** @type {unknown} */ options) {
    // @ts-expect-error It is called with `new`, or on an object.
    EventEmitter.init.call(this, options);
};

/** @this {any} @param {{ captureRejections?: boolean }} [options] */
function init(options) {
    if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
        this._events = Object.create(null);
        this._eventsCount = 0;
    }
    this._maxListeners ||= undefined;
    this[captures] = options?.captureRejections
        ? checkBoolean(options.captureRejections, "options.captureRejections")
        : EventEmitter.prototype[captures];
}

/** @param {any} emitter @param {Name} name @returns {Listener[]} A copy. */
function listenersOf(emitter, name) {
    const found = emitter._events?.[name] ?? [];
    return typeof found === "function" ? [found] : found.slice();
}

/** @param {unknown} limit @param {string} name */
function checkLimit(limit, name) {
    if (!(checkNumber(limit, name) >= 0)) {
        throw errors().outOfRange(name, ">= 0", limit);
    }
    return Number(limit);
}

/** @param {any} emitter @param {Name} type @param {Listener[] & { warned?: boolean }} listeners */
function warnOfLeak(emitter, type, listeners) {
    const limit = emitter._maxListeners ?? defaultLimit;
    const count = listeners.length;
    if (limit === 0 || count <= limit || listeners.warned) {
        return;
    }
    listeners.warned = true;
    const owner = require("../util/inspect.js").inspect(emitter, { depth: -1 });
    const message =
        `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added ` +
        `to ${owner}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
    const details = { name: "MaxListenersExceededWarning", emitter, type, count };
    require("../process/index.js").emitWarning(Object.assign(new Error(message), details));
}

/** @param {any} emitter @param {Name} name @param {Listener} listener @param {boolean} isFirst */
function add(emitter, name, listener, isFirst) {
    checkFunction(listener, "listener");
    if (emitter._events === undefined) {
        emitter._events = Object.create(null);
        emitter._eventsCount = 0;
    } else if (emitter._events.newListener !== undefined) {
        emitter.emit("newListener", name, listener.listener ?? listener);
    }
    const others = emitter._events[name];
    if (others === undefined) {
        emitter._events[name] = listener;
        emitter._eventsCount++;
        return emitter;
    }
    const listeners = typeof others === "function" ? [others] : others;
    listeners[isFirst ? "unshift" : "push"](listener);
    emitter._events[name] = listeners;
    warnOfLeak(emitter, name, listeners);
    return emitter;
}

/** @param {any} emitter @param {Name} name @param {Function} listener */
function wrapOnce(emitter, name, listener) {
    checkFunction(listener, "listener");
    let hasFired = false;
    /** @param {unknown[]} args */
    const wrapper = (...args) => {
        if (hasFired) {
            return undefined;
        }
        hasFired = true;
        emitter.removeListener(name, wrapper);
        return listener.apply(emitter, args);
    };
    wrapper.listener = listener;
    return wrapper;
}

/** @param {unknown} error */
function unhandledError(error) {
    if (error instanceof Error) {
        return error;
    }
    let shown = error;
    try {
        shown = require("../util/inspect.js").inspect(error);
    } catch {
        // Its custom inspector threw, and the event still has to be reported.
    }
    const made = errors().codedError(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${shown})`);
    return Object.assign(made, { context: error });
}

/** @param {any} emitter @param {any} result What a listener returned. @param {Name} name @param {unknown[]} args */
function captureRejection(emitter, result, name, args) {
    /** @param {unknown} error */
    const report = (error) => {
        if (typeof emitter[captureRejectionSymbol] === "function") {
            emitter[captureRejectionSymbol](error, name, ...args);
            return;
        }
        // An "error" listener that rejects must not be called again for that.
        emitter[captures] = false;
        try {
            emitter.emit("error", error);
        } finally {
            emitter[captures] = true;
        }
    };
    try {
        const { then } = result;
        if (typeof then === "function") {
            const { nextTick } = require("../loop.js");
            then.call(result, undefined, (/** @type {unknown} */ error) =>
                nextTick(() => report(error)),
            );
        }
    } catch (error) {
        emitter.emit("error", error);
    }
}

/** @param {any} emitter @param {Listener} listener @param {Name} name @param {unknown[]} args */
function call(emitter, listener, name, args) {
    const result = listener.apply(emitter, args);
    if (result !== undefined && result !== null && emitter[captures]) {
        captureRejection(emitter, result, name, args);
    }
}

/** @type {ThisType<any> & Record<string, Function>} */
const methods = {
    /** @param {number} limit */
    setMaxListeners(limit) {
        this._maxListeners = checkLimit(limit, "setMaxListeners");
        return this;
    },
    getMaxListeners() {
        return this._maxListeners ?? defaultLimit;
    },
    /** @param {Name} name @param {unknown[]} args */
    emit(name, ...args) {
        if (name === "error" && this._events?.[errorMonitor] !== undefined) {
            this.emit(errorMonitor, ...args);
        }
        const found = this._events?.[name];
        if (found === undefined) {
            if (name === "error") {
                throw unhandledError(args[0]);
            }
            return false;
        }
        if (typeof found === "function") {
            call(this, found, name, args);
            return true;
        }
        for (const listener of found.slice()) {
            call(this, listener, name, args);
        }
        return true;
    },
    /** @param {Name} name @param {Function} listener */
    addListener(name, listener) {
        return add(this, name, listener, false);
    },
    /** @param {Name} name @param {Function} listener */
    prependListener(name, listener) {
        return add(this, name, listener, true);
    },
    /** @param {Name} name @param {Function} listener */
    once(name, listener) {
        this.on(name, wrapOnce(this, name, listener));
        return this;
    },
    /** @param {Name} name @param {Function} listener */
    prependOnceListener(name, listener) {
        this.prependListener(name, wrapOnce(this, name, listener));
        return this;
    },
    /** @param {Name} name @param {Function} listener */
    removeListener(name, listener) {
        checkFunction(listener, "listener");
        const found = this._events?.[name] ?? [];
        /** @type {Listener[]} */
        const listeners = typeof found === "function" ? [found] : found;
        const index = listeners.findLastIndex(
            (each) => each === listener || each.listener === listener,
        );
        if (index < 0) {
            return this;
        }
        const [removed] = listeners.splice(index, 1);
        if (listeners.length === 0) {
            delete this._events[name];
            this._eventsCount--;
        } else if (listeners.length === 1) {
            this._events[name] = listeners[0];
        }
        if (this._events.removeListener !== undefined) {
            this.emit("removeListener", name, removed.listener ?? listener);
        }
        return this;
    },
    /** @param {Name[]} names None, for every event. */
    removeAllListeners(...names) {
        if (names.length === 0) {
            const all = Reflect.ownKeys(this._events ?? {});
            names = [...all.filter((each) => each !== "removeListener"), "removeListener"];
        } else {
            names.length = 1;
        }
        for (const name of names) {
            for (const listener of listenersOf(this, name).reverse()) {
                // Only a "removeListener" event makes Node call a subclass's method here.
                const owner = this._events.removeListener ? this : methods;
                owner.removeListener.call(this, name, listener);
            }
        }
        return this;
    },
    /** @param {Name} name */
    listeners(name) {
        return listenersOf(this, name).map((each) => each.listener ?? each);
    },
    /** @param {Name} name */
    rawListeners(name) {
        return listenersOf(this, name);
    },
    /** @param {Name} name @param {Function} [listener] */
    listenerCount(name, listener) {
        if (listener) {
            const all = listenersOf(this, name);
            return all.filter((each) => each === listener || each.listener === listener).length;
        }
        const found = this._events?.[name];
        return typeof found === "function" ? 1 : (found?.length ?? 0);
    },
    eventNames() {
        return Reflect.ownKeys(this._events ?? {});
    },
};
Object.assign(
    EventEmitter.prototype,
    { _events: undefined, _eventsCount: 0, _maxListeners: undefined },
    methods,
    { on: methods.addListener, off: methods.removeListener },
);
Object.defineProperty(EventEmitter.prototype, captures, { value: false, writable: true });

Object.assign(EventEmitter, {
    EventEmitter,
    captureRejectionSymbol,
    errorMonitor,
    init,
    usingDomains: false,
    /** @param {any} emitter @param {Name} name */
    listenerCount: (emitter, name) => emitter.listenerCount(name),
});
Object.defineProperties(EventEmitter, {
    captureRejections: {
        enumerable: true,
        get: () => EventEmitter.prototype[captures],
        set(value) {
            EventEmitter.prototype[captures] = checkBoolean(
                value,
                "EventEmitter.captureRejections",
            );
        },
    },
    defaultMaxListeners: {
        enumerable: true,
        get: () => defaultLimit,
        set(limit) {
            defaultLimit = checkLimit(limit, "defaultMaxListeners");
        },
    },
});
const helpers = () => require("./helpers.js");
defineLazily(
    EventEmitter,
    {
        EventEmitterAsyncResource: () => require("../async-hooks.js").EventEmitterAsyncResource,
        addAbortListener: () => helpers().addAbortListener,
        getEventListeners: () => helpers().getEventListeners,
        getMaxListeners: () => helpers().getMaxListeners,
        on: () => helpers().on,
        once: () => helpers().once,
        setMaxListeners: () => helpers().setMaxListeners,
    },
    true,
);

module.exports = EventEmitter;
