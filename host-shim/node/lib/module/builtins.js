// Knows Node's built-in modules by name, and loads them.

/** The file that is each module, and the member of it if it is only that. @type {Record<string, string>} */
const SOURCES = {
    assert: "assert/index.js",
    "assert/strict": "assert/index.js strict",
    async_hooks: "async-hooks.js api",
    buffer: "buffer/index.js",
    child_process: "child_process/index.js",
    console: "console/index.js",
    constants: "os/constants.js",
    crypto: "crypto/index.js",
    diagnostics_channel: "npm/diagnostics-channel.bundle.js",
    events: "events/index.js",
    fs: "fs/index.js",
    "fs/promises": "fs/promises.js",
    module: "module/index.js",
    os: "os/index.js",
    path: "path/index.js",
    "path/posix": "path/index.js",
    "path/win32": "path/index.js win32",
    perf_hooks: "perf-hooks.js",
    process: "process/index.js",
    punycode: "npm/punycode.bundle.js",
    querystring: "npm/querystring.bundle.js",
    readline: "readline/index.js",
    "readline/promises": "readline/index.js promises",
    stream: "stream/index.js",
    "stream/consumers": "stream/consumers.js",
    "stream/promises": "stream/index.js promises",
    "stream/web": "npm/web-streams.bundle.js",
    _stream_duplex: "stream/index.js Duplex",
    _stream_passthrough: "stream/index.js PassThrough",
    _stream_readable: "stream/index.js Readable",
    _stream_transform: "stream/index.js Transform",
    _stream_writable: "stream/index.js Writable",
    string_decoder: "buffer/string-decoder.js",
    sys: "util/index.js",
    test: "test/index.js",
    timers: "timers/index.js",
    "timers/promises": "timers/promises.js",
    tty: "tty/index.js",
    url: "url/index.js",
    util: "util/index.js",
    "util/types": "util/types.js",
    vm: "vm/index.js",
    worker_threads: "worker-threads.js",
    zlib: "zlib/index.js",
};

/** These load, but have only what inert.js gives them. */
const ABSENT = [
    "cluster dgram dns dns/promises domain http http2 https inspector inspector/promises net repl tls",
    "trace_events v8 wasi",
].flatMap((line) => line.split(" "));

/** These are known only with the prefix, since npm has packages of these names. */
const PREFIXED = ["node:sea", "node:test", "node:test/reporters"];

const builtinNames = [...Object.keys(SOURCES), ...ABSENT].filter((name) => name !== "test").sort();
const unprefixed = new Set(builtinNames);

/** @type {Map<string, unknown>} */
const loaded = new Map();

/** @param {string} specifier */
const nameOf = (specifier) =>
    specifier.startsWith("node:") ? specifier.slice("node:".length) : specifier;

/** Whether Node has the module. @param {string} specifier */
const isKnown = (specifier) => unprefixed.has(nameOf(specifier)) || PREFIXED.includes(specifier);

/** Whether the name can mean nothing but a built-in module. @param {string} specifier */
const isBuiltin = (specifier) => specifier.startsWith("node:") || unprefixed.has(specifier);

/** @param {string} name */
function makeExports(name) {
    if (!Object.hasOwn(SOURCES, name)) {
        return require("./inert.js")[name]?.() ?? {};
    }
    const [file, member] = SOURCES[name].split(" ");
    return member ? require(`../${file}`)[member] : require(`../${file}`);
}

/** @param {string} specifier @returns {any} */
function loadBuiltin(specifier) {
    if (!isKnown(specifier)) {
        const message = `No such built-in module: ${specifier}`;
        throw require("../errors/index.js").codedError(
            Error,
            "ERR_UNKNOWN_BUILTIN_MODULE",
            message,
        );
    }
    const name = nameOf(specifier);
    if (!loaded.has(name)) {
        loaded.set(name, require("./lacking.js").complete(name, makeExports(name)));
    }
    return loaded.get(name);
}

module.exports = { builtinNames, isBuiltin, isKnown, loadBuiltin };
