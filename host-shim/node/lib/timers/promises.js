// The timers/promises module.
const checks = require("../errors/checks.js");
const timers = require("./index.js");

/** @param {(done: () => void) => any} start @param {(handle: unknown) => void} clear @param {unknown} value @param {unknown} options */
function wait(start, clear, value, options) {
    return new Promise((resolve, reject) => {
        const { signal, ref = true } = checks.checkObject(options, "options");
        checks.checkBoolean(ref, "options.ref");
        checks.checkNotAborted(checks.checkSignal(signal));
        const stopListening = checks.whenAborted(signal, (error) => {
            clear(handle);
            reject(error);
        });
        const handle = start(() => {
            stopListening();
            resolve(value);
        });
        if (!ref) {
            handle.unref();
        }
    });
}

/** @param {number} [delay] @param {unknown} [value] @param {unknown} options */
const setTimeout = (delay, value, options = {}) =>
    wait((done) => timers.setTimeout(done, delay), timers.clearTimeout, value, options);

/** @param {unknown} [value] @param {unknown} options */
const setImmediate = (value, options = {}) =>
    wait(timers.setImmediate, timers.clearImmediate, value, options);

/** @param {number} [delay] @param {unknown} [value] @param {unknown} options */
async function* setInterval(delay, value, options = {}) {
    for (;;) {
        yield await setTimeout(delay, value, options);
    }
}

const scheduler = {
    /** @param {number} delay @param {unknown} [options] */
    wait: (delay, options) => setTimeout(delay, undefined, options),
    yield: () => setImmediate(),
};

module.exports = { scheduler, setImmediate, setInterval, setTimeout };
