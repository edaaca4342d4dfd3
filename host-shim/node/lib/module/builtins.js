// Knows Node's built-in modules by name: those that we have, and those that we lack.

/** @type {Record<string, () => unknown>} */
const LOADERS = {
    assert: () => require("../assert/index.js"),
    "assert/strict": () => require("../assert/index.js").strict,
    buffer: () => require("../buffer/index.js"),
    console: () => require("../console/index.js"),
    events: () => require("../events/index.js"),
    fs: () => require("../fs/index.js"),
    "fs/promises": () => require("../fs/promises.js"),
    module: () => require("./commonjs.js").Module,
    os: () => require("../os/index.js"),
    path: () => require("../path/index.js"),
    "path/posix": () => require("../path/index.js"),
    perf_hooks: () => ({ performance }),
    process: () => require("../process/index.js"),
    readline: () => require("../readline/index.js"),
    string_decoder: () => require("../buffer/string-decoder.js"),
    timers: () => require("../timers/index.js"),
    "timers/promises": () => require("../timers/promises.js"),
    tty: () => ({ isatty: require("qjs:os").isatty }),
    url: () => require("../url/index.js"),
    util: () => require("../util/index.js"),
    "util/types": () => require("../util/types.js"),
};

// Start-up uses no regular expression, since a long search would load the tiers.
const LACKING = [
    "async_hooks child_process cluster constants crypto dgram diagnostics_channel dns dns/promises",
    "domain http http2 https inspector inspector/promises net path/win32 punycode querystring",
    "readline/promises repl stream stream/consumers stream/promises stream/web sys tls",
    "trace_events v8 vm wasi worker_threads zlib",
]
    .join(" ")
    .split(" ");

/** @type {Map<string, unknown>} */
const loaded = new Map();

/** Whether the name belongs to Node, even if we lack the module. @param {string} name */
const isBuiltin = (name) =>
    name.startsWith("node:") || Object.hasOwn(LOADERS, name) || LACKING.includes(name);

/** @param {string} specifier @returns {any} */
function loadBuiltin(specifier) {
    const name = specifier.startsWith("node:") ? specifier.slice("node:".length) : specifier;
    if (!Object.hasOwn(LOADERS, name)) {
        const message =
            `reheat run does not have the built-in module '${specifier}'. ` +
            "Reheat's docs/node.md lists what is supported.";
        throw require("../errors/index.js").codedError(Error, "ERR_UNKNOWN_BUILTIN_MODULE", message);
    }
    if (!loaded.has(name)) {
        loaded.set(name, LOADERS[name]());
    }
    return loaded.get(name);
}

module.exports = { builtinNames: Object.keys(LOADERS), isBuiltin, loadBuiltin };
