// The events module. EventEmitter is a plain function, since older code calls it on its own objects.

/** @typedef {string | symbol} Name */
/** @typedef {Function & { listener?: Function }} Listener A `once` wrapper knows what it wraps. */

const errorMonitor = Symbol("events.errorMonitor");

/** @param {any} emitter */
function initialize(emitter) {
    if (!Object.hasOwn(emitter, "_events")) {
        emitter._events = Object.create(null);
        emitter._eventsCount = 0;
    }
    emitter._maxListeners ||= undefined;
}

/** @type {any} */
const EventEmitter = /** @this {object} */ function EventEmitter() {
    initialize(this);
};

/** @param {any} emitter @param {Name} name @returns {Listener[]} An array that is never changed. */
const listenersOf = (emitter, name) => emitter._events?.[name] ?? [];

/** @param {any} emitter @param {Name} name @param {Listener[]} listeners */
function setListeners(emitter, name, listeners) {
    emitter._events ??= Object.create(null);
    const change = Number(listeners.length > 0) - Number(name in emitter._events);
    emitter._eventsCount = (emitter._eventsCount ?? 0) + change;
    if (listeners.length > 0) {
        emitter._events[name] = listeners;
    } else {
        delete emitter._events[name];
    }
}

/** @param {unknown} listener */
function checkListener(listener) {
    if (typeof listener !== "function") {
        require("../errors/index.js").checkFunction(listener, "listener");
    }
}

/** @param {any} emitter @param {Name} name @param {Listener} listener @param {boolean} isFirst */
function addListener(emitter, name, listener, isFirst) {
    checkListener(listener);
    if (listenersOf(emitter, "newListener").length > 0) {
        emitter.emit("newListener", name, listener.listener ?? listener);
    }
    const others = listenersOf(emitter, name);
    setListeners(emitter, name, isFirst ? [listener, ...others] : [...others, listener]);
    const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
    if (limit > 0 && others.length === limit) {
        const message = `Possible EventEmitter memory leak detected. ${limit + 1} ${String(name)} listeners added.`;
        require("../process/index.js").emitWarning(message, "MaxListenersExceededWarning");
    }
    return emitter;
}

/** @param {any} emitter @param {Name} name @param {Function} listener */
function wrapOnce(emitter, name, listener) {
    checkListener(listener);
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
    return Object.assign(wrapper, { listener });
}

/** @param {unknown} error */
function unhandledError(error) {
    if (error instanceof Error) {
        return error;
    }
    const message = `Unhandled error. (${require("../util/inspect.js").inspect(error)})`;
    return Object.assign(require("../errors/index.js").codedError(Error, "ERR_UNHANDLED_ERROR", message), {
        context: error,
    });
}

/** @type {ThisType<any> & Record<string, Function>} */
const methods = {
    /** @param {Name} name @param {Function} listener */
    on(name, listener) {
        return addListener(this, name, listener, false);
    },
    /** @param {Name} name @param {Function} listener */
    prependListener(name, listener) {
        return addListener(this, name, listener, true);
    },
    /** @param {Name} name @param {Function} listener */
    once(name, listener) {
        return this.on(name, wrapOnce(this, name, listener));
    },
    /** @param {Name} name @param {Function} listener */
    prependOnceListener(name, listener) {
        return this.prependListener(name, wrapOnce(this, name, listener));
    },
    /** @param {Name} name @param {Function} listener */
    removeListener(name, listener) {
        checkListener(listener);
        const listeners = listenersOf(this, name);
        const index = listeners.findLastIndex(
            (each) => each === listener || each.listener === listener,
        );
        if (index >= 0) {
            setListeners(this, name, listeners.toSpliced(index, 1));
            if (listenersOf(this, "removeListener").length > 0) {
                this.emit("removeListener", name, listeners[index].listener ?? listener);
            }
        }
        return this;
    },
    /** @param {Name} [name] */
    removeAllListeners(name) {
        const others = this.eventNames().filter(
            (/** @type {Name} */ each) => each !== "removeListener",
        );
        for (const each of name === undefined ? [...others, "removeListener"] : [name]) {
            for (const listener of listenersOf(this, each).toReversed()) {
                this.removeListener(each, listener);
            }
        }
        return this;
    },
    /** @param {Name} name @param {unknown[]} args */
    emit(name, ...args) {
        if (name === "error" && listenersOf(this, errorMonitor).length > 0) {
            this.emit(errorMonitor, ...args);
        }
        const listeners = listenersOf(this, name);
        if (name === "error" && listeners.length === 0) {
            throw unhandledError(args[0]);
        }
        for (const listener of listeners) {
            listener.apply(this, args);
        }
        return listeners.length > 0;
    },
    /** @param {Name} name */
    listeners(name) {
        return listenersOf(this, name).map((each) => each.listener ?? each);
    },
    /** @param {Name} name */
    rawListeners(name) {
        return [...listenersOf(this, name)];
    },
    /** @param {Name} name @param {Function} [listener] */
    listenerCount(name, listener) {
        return listenersOf(this, name).filter(
            (each) => !listener || (each.listener ?? each) === listener,
        ).length;
    },
    eventNames() {
        return Reflect.ownKeys(this._events ?? {});
    },
    /** @param {number} limit */
    setMaxListeners(limit) {
        if (!(limit >= 0)) {
            throw require("../errors/index.js").outOfRange("setMaxListeners", ">= 0", limit);
        }
        this._maxListeners = limit;
        return this;
    },
    getMaxListeners() {
        return this._maxListeners ?? EventEmitter.defaultMaxListeners;
    },
};
Object.assign(EventEmitter.prototype, methods, {
    addListener: methods.on,
    off: methods.removeListener,
});

/** @param {any} emitter @param {Name} name */
function once(emitter, name) {
    return new Promise((resolve, reject) => {
        /** @param {unknown[]} args */
        const succeed = (...args) => {
            emitter.removeListener("error", fail);
            resolve(args);
        };
        /** @param {unknown} error */
        const fail = (error) => {
            emitter.removeListener(name, succeed);
            reject(error);
        };
        emitter.once(name, succeed);
        if (name !== "error") {
            emitter.once("error", fail);
        }
    });
}

/**
 * Yields the arguments of each event, from now on.
 * @param {any} emitter
 * @param {Name} name
 * @param {{ close?: Name[] }} options The events that end the iteration.
 */
function on(emitter, name, { close = [] } = {}) {
    /** @type {unknown[][]} */
    let waiting = [];
    /** @type {{ error?: unknown } | undefined} */
    let ending;
    let wake = () => {};
    /** @type {[Name, (...args: unknown[]) => unknown][]} */
    const listeners = [
        [name, (...args) => waiting.push(args)],
        ["error", (error) => (ending ??= { error })],
    ];
    close.forEach((each) => listeners.push([each, () => (ending ??= {})]));
    const removals = listeners.map(([event, record]) => {
        /** @param {unknown[]} args */
        const listener = (...args) => {
            record(...args);
            wake();
        };
        emitter.on(event, listener);
        return () => emitter.removeListener(event, listener);
    });
    return (async function* () {
        try {
            while (waiting.length > 0 || !ending) {
                if (waiting.length === 0) {
                    await new Promise((resolve) => (wake = () => resolve(null)));
                }
                const batch = waiting;
                waiting = [];
                yield* batch;
            }
            if ("error" in ending) {
                throw ending.error;
            }
        } finally {
            removals.forEach((remove) => remove());
        }
    })();
}

module.exports = Object.assign(EventEmitter, {
    EventEmitter,
    defaultMaxListeners: 10,
    errorMonitor,
    on,
    once,
    /** @param {any} emitter @param {Name} name */
    getEventListeners: (emitter, name) => emitter.listeners(name),
    /** @param {any} emitter @param {Name} name */
    listenerCount: (emitter, name) => emitter.listenerCount(name),
});
