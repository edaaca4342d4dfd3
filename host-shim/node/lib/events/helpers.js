// The functions of the events module that take an EventEmitter or an EventTarget.
const checks = require("../errors/checks.js");
const { invalidType, unsupported } = require("../errors/index.js");
const EventEmitter = require("./index.js");

/** @typedef {string | symbol} Name */

/** An EventTarget warns of no leak, so its limit is only remembered. @type {WeakMap<object, number>} */
const targetLimits = new WeakMap();

/** @param {any} source @param {string} name */
function isEmitter(source, name = "emitter") {
    if (typeof (source?.on ?? source?.addEventListener) !== "function") {
        throw invalidType(name, "an instance of EventEmitter or EventTarget", source);
    }
    return typeof source.on === "function";
}

/** Returns a function that removes the listener. @param {any} source @param {Name} name @param {Function} listener */
function listen(source, name, listener) {
    if (isEmitter(source)) {
        source.on(name, listener);
        return () => source.removeListener(name, listener);
    }
    source.addEventListener(name, listener);
    return () => source.removeEventListener(name, listener);
}

/**
 * Listens to an event, and to errors and the signal. Returns what undoes each.
 * @param {any} source
 * @param {Name} name
 * @param {AbortSignal | undefined} signal
 * @param {(...args: unknown[]) => void} onEvent
 * @param {(error: unknown) => void} onError
 */
function subscribe(source, name, signal, onEvent, onError) {
    checks.checkNotAborted(checks.checkSignal(signal));
    const removals = [listen(source, name, onEvent), checks.whenAborted(signal, onError)];
    if (name !== "error" && isEmitter(source)) {
        removals.push(listen(source, "error", onError));
    }
    return removals;
}

/** @param {any} source @param {Name} name @param {{ signal?: AbortSignal }} options */
function once(source, name, options = {}) {
    return new Promise((resolve, reject) => {
        /** @param {Function} settle @param {unknown} value */
        const finish = (settle, value) => {
            removals.forEach((remove) => remove());
            settle(value);
        };
        const removals = subscribe(
            source,
            name,
            checks.checkObject(options, "options").signal,
            (...args) => finish(resolve, args),
            (error) => finish(reject, error),
        );
    });
}

/**
 * Yields the arguments of each event, from now on. After `return`, it still gives those that had
 * already come.
 * @param {any} source
 * @param {Name} name
 * @param {{ signal?: AbortSignal, close?: Name[], highWaterMark?: number }} options
 * @param {(args: unknown[]) => unknown} valueOf
 */
function iterate(source, name, options, valueOf) {
    const { signal, close = [], highWaterMark = Infinity } = checks.checkObject(options, "options");
    /** The events from `taken` on have not been asked for yet. @type {unknown[]} */
    let waiting = [];
    let taken = 0;
    /** @type {{ resolve: Function, reject: Function }[]} */
    const requests = [];
    /** @type {unknown[]} */
    const failures = [];
    let hasEnded = false;
    let isPaused = false;

    function end() {
        hasEnded = true;
        removals.splice(0).forEach((remove) => remove());
        requests.splice(0).forEach(({ resolve }) => resolve({ value: undefined, done: true }));
        return Promise.resolve({ value: undefined, done: true });
    }
    /** @param {unknown} error */
    function fail(error) {
        const request = requests.shift();
        if (request) {
            request.reject(error);
        } else {
            failures.push(error);
        }
        end();
    }
    /** @param {unknown[]} args */
    function receive(...args) {
        const request = requests.shift();
        if (request) {
            request.resolve({ value: valueOf(args), done: false });
        } else if (waiting.push(valueOf(args)) - taken > highWaterMark && !isPaused) {
            isPaused = true;
            source.pause();
        }
    }
    function next() {
        if (taken === waiting.length) {
            if (failures.length > 0) {
                return Promise.reject(failures.pop());
            }
            return hasEnded
                ? end()
                : new Promise((resolve, reject) => requests.push({ resolve, reject }));
        }
        const value = waiting[taken++];
        if (taken === waiting.length) {
            waiting = [];
            taken = 0;
            if (isPaused && !hasEnded) {
                isPaused = false;
                source.resume();
            }
        }
        return Promise.resolve({ value, done: false });
    }

    const removals = subscribe(source, name, signal, receive, fail);
    removals.push(...close.map((/** @type {Name} */ each) => listen(source, each, end)));
    return {
        next,
        return: end,
        throw: fail,
        [Symbol.asyncIterator]() {
            return this;
        },
    };
}

/** @param {any} source @param {Name} name */
const on = (source, name, options = {}) => iterate(source, name, options, (args) => args);

/** @param {any} signal @param {any} listener */
function addAbortListener(signal, listener) {
    checks.checkSignal(signal ?? null, "signal");
    checks.checkFunction(listener, "listener");
    if (signal.aborted) {
        queueMicrotask(() => listener());
    } else {
        signal.addEventListener("abort", listener, { once: true });
    }
    return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

/** @param {any} source @param {string} name */
function getEventListeners(source, name) {
    if (!isEmitter(source)) {
        throw unsupported("events.getEventListeners for an EventTarget");
    }
    return source.listeners(name);
}

/** @param {any} source */
const getMaxListeners = (source) =>
    isEmitter(source)
        ? source.getMaxListeners()
        : (targetLimits.get(source) ?? EventEmitter.defaultMaxListeners);

/** @param {number} limit @param {any[]} sources None, to set the default. */
function setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...sources) {
    new EventEmitter().setMaxListeners(limit);
    if (sources.length === 0) {
        EventEmitter.defaultMaxListeners = limit;
    }
    for (const source of sources) {
        if (isEmitter(source, "eventTargets")) {
            source.setMaxListeners(limit);
        } else {
            targetLimits.set(source, limit);
        }
    }
}

module.exports = {
    addAbortListener,
    getEventListeners,
    getMaxListeners,
    iterate,
    on,
    once,
    setMaxListeners,
};
