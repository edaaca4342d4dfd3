// The timers/promises module.
const timers = require("./index.js");

/** @typedef {{ ref?: boolean }} Options */

/** @param {{ unref(): unknown }} handle @param {Options} options */
const applyOptions = (handle, { ref = true }) => ref || handle.unref();

/** @param {number} [delay] @param {unknown} [value] @param {Options} options */
const setTimeout = (delay, value, options = {}) =>
    new Promise((resolve) => applyOptions(timers.setTimeout(resolve, delay, value), options));

/** @param {unknown} [value] @param {Options} options */
const setImmediate = (value, options = {}) =>
    new Promise((resolve) => applyOptions(timers.setImmediate(resolve, value), options));

/** @param {number} [delay] @param {unknown} [value] @param {Options} options */
async function* setInterval(delay, value, options = {}) {
    for (;;) {
        yield await setTimeout(delay, value, options);
    }
}

module.exports = { setTimeout, setImmediate, setInterval };
