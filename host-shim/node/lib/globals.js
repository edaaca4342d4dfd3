// Makes each of the globals that main.js names.

/** Those that are a whole module's exports. @type {Record<string, () => unknown>} */
const WHOLE = {
    Intl: () => require("./intl/index.js"),
    console: () => require("./console/index.js"),
    crypto: () => require("./crypto/index.js").webcrypto,
    process: () => require("./process/index.js"),
    structuredClone: () => require("./util/structured-clone.js"),
};

/** The file that exports each of the others, but for the timer functions. @type {Record<string, string>} */
const FILES = {
    AbortController: "./events/abort.js",
    AbortSignal: "./events/abort.js",
    Blob: "./buffer/blob.js",
    Buffer: "./buffer/index.js",
    CustomEvent: "./events/target.js",
    Event: "./events/target.js",
    EventTarget: "./events/target.js",
    File: "./buffer/blob.js",
    MessageChannel: "./worker-threads.js",
    ReadableStream: "./npm/web-streams.bundle.js",
    TextDecoder: "./buffer/text-codec.js",
    TextEncoder: "./buffer/text-codec.js",
    TransformStream: "./npm/web-streams.bundle.js",
    URL: "./url/whatwg.js",
    URLSearchParams: "./url/whatwg.js",
    WritableStream: "./npm/web-streams.bundle.js",
    performance: "./perf-hooks.js",
};

/** @param {string} name */
module.exports = (name) =>
    name in WHOLE ? WHOLE[name]() : require(FILES[name] ?? "./timers/index.js")[name];
