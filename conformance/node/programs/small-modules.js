const channels = require("diagnostics_channel");
const events = require("events");
const Module = require("module");
const net = require("net");
const path = require("path");
const querystring = require("querystring");
const stream = require("stream");
const { text } = require("stream/consumers");
const timers = require("timers/promises");
const url = require("url");
const threads = require("worker_threads");

require("./show-each.js")({
    setters() {
        const address = new URL("http://ü.example/a/../b?x=1");
        address.protocol = "https";
        address.searchParams.append("y", "a b~");
        address.port = 443;
        address.hash = "é";
        const before = address.href;
        address.search = "z=2";
        return [before, address];
    },
    legacyUrl: () => [
        url.parse("http://a:b@Bücher.test:80/p?q=1&q=2#h", true),
        url.resolve("/a/b", "../c"),
        url.format({ host: "h", query: { a: 1 } }),
    ],
    querystring: () => [
        querystring.parse("a=1&a=%C3%A9&b"),
        querystring.stringify({ a: [1, "é"] }),
    ],
    windows: () => [
        path.win32.join("C:\\a", "..", "b/c"),
        path.win32.parse("\\\\host\\share\\f.txt"),
    ],
    constants: () => [
        require("constants").O_NOFOLLOW,
        require("os").constants.errno.ELOOP,
        require("http").STATUS_CODES[404],
    ],
    channel() {
        const seen = [];
        channels.subscribe("name", (...args) => seen.push(args));
        channels.channel("name").publish(1);
        return [seen, channels.tracingChannel("t").traceSync(() => 2)];
    },
    target() {
        const target = new EventTarget();
        const seen = [];
        target.addEventListener("e", (event) => seen.push(event.detail), { once: true });
        [1, 2].forEach((detail) => target.dispatchEvent(new CustomEvent("e", { detail })));
        return seen;
    },
    abortTimer: () =>
        timers.setTimeout(60000, null, { signal: AbortSignal.any([AbortSignal.timeout(1)]) }),
    abortOnce: () => events.once(new events(), "never", { signal: AbortSignal.abort() }),
    async pipeline() {
        const sink = new stream.PassThrough();
        const upper = new stream.Transform({
            transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()),
        });
        await stream.promises.pipeline(["a", "b"], upper, sink);
        return [await text(stream.Readable.toWeb(sink)), process.stdout instanceof stream.Stream];
    },
    blob: () => new Blob(["a", Buffer.from("é")]).slice(1).text(),
    inert: () => [
        threads.isMainThread,
        ["1.2.3.4", "::1", "1.2.3", "1.2.3.4."].map(net.isIP),
        typeof new (require("https").Agent)(),
    ],
    async messages() {
        const { port1, port2 } = new MessageChannel();
        port1.postMessage(new Map([[1, 2]]));
        return events.once(port2, "message").finally(() => port2.close());
    },
    measure() {
        performance.mark("a", { startTime: 1 });
        return performance.measure("m", { start: "a", end: 3 }).duration;
    },
    requireHook() {
        const { _resolveFilename } = Module;
        Module._resolveFilename = (name, ...rest) =>
            _resolveFilename(name === "alias" ? "os" : name, ...rest);
        return require("alias") === require("os");
    },
    searched: () => [require.resolve.paths("./a")[0] === __dirname, require.resolve.paths("fs")],
    serialize() {
        const v8 = require("v8");
        const value = { map: new Map([[1n, new Date(0)]]), set: new Set(["é"]), pattern: /a/g };
        return v8.deserialize(v8.serialize(Object.assign(value, { self: value })));
    },
    dataUrl: async () => (await import("data:text/javascript,export default 1")).default,
});
