const EventEmitter = require("events");
const util = require("util");
const show = require("./show.js");

function Old() {
    EventEmitter.call(this);
}
util.inherits(Old, EventEmitter);
const emitter = new Old();
const first = (...args) => console.log("first", args);
emitter.on("removeListener", (name) => console.log("removed", name));
emitter.once("newListener", (name) => console.log("adding", name));
emitter.on("a", first).once("a", function second() {
    console.log("second", this === emitter);
});
emitter.prependListener("a", function zeroth() {
    emitter.off("a", first);
});

const options = {
    name: { type: "string", short: "n" },
    all: { type: "boolean", short: "a", default: false },
    tag: { type: "string", multiple: true },
};
const original = {
    map: new Map([[1, { a: new Date(0) }]]),
    bytes: Uint8Array.of(1),
    pattern: /x/g,
};
original.self = original;
show(
    () => [
        emitter.listeners("a"),
        emitter.eventNames(),
        emitter.listenerCount("a"),
        emitter.getMaxListeners(),
    ],
    () => [
        emitter.emit("a", 1, 2),
        emitter.emit("a"),
        emitter.emit("b"),
        emitter.removeAllListeners().eventNames(),
    ],
    () => emitter.emit("error", new RangeError("unheard")),
    () => emitter.emit("error", "text"),
    () => emitter.on("a", 1),
    () => Object.create(EventEmitter.prototype).on("x", first).emit("x"),
    () =>
        [
            "isDate",
            "isRegExp",
            "isPromise",
            "isMap",
            "isNativeError",
            "isTypedArray",
            "isAsyncFunction",
            "isProxy",
            "isBoxedPrimitive",
        ].map((name) =>
            [
                new Date(),
                /x/,
                Promise.resolve(),
                new Map(),
                new Error(),
                Buffer.of(),
                async () => {},
                new Proxy({}, {}),
                Object(1),
            ].findIndex(util.types[name]),
        ),
    () => [
        util.format("%s:%d", "a", 1, 2),
        util.stripVTControlCharacters("\x1b[31mred\x1b[0m"),
        util.getSystemErrorName(-2),
    ],
    () =>
        util.parseArgs({
            args: ["-an", "x", "--tag=1", "--tag", "2", "file", "--", "-z"],
            options,
            allowPositionals: true,
            tokens: true,
        }),
    () => util.parseArgs({ args: ["--other"], options }),
    () => util.parseArgs({ args: ["-n"], options }),
    () => util.parseArgs({ args: ["-n", "-a"], options }),
    () => util.parseArgs({ args: ["--no-all"], options }),
    ...[["--no-all"], ["--no-all", "-a"], ["-n", "x", "--", "--no-all"], ["--no-b", "--b=1"]].map(
        (args) => () =>
            util.parseArgs({ args, options, allowNegative: true, strict: false, tokens: true }),
    ),
    () =>
        util.parseArgs({
            args: ["--no-v", "--v", "--no-v"],
            options: { v: { type: "boolean", multiple: true } },
            allowNegative: true,
        }),
    () => util.parseArgs({ args: ["--no-name"], options, allowNegative: true }),
    () => util.parseArgs({ args: ["--no-other"], options, allowNegative: true }),
    () => util.promisify(1),
    () => [structuredClone(original), structuredClone(original).map === original.map],
    () => structuredClone(Symbol("s")),
    () =>
        new (class Custom extends Error {
            name = "Custom";
        })("message").stack.split("\n")[0],
    () => {
        function Legacy() {
            Error.captureStackTrace(this, Legacy);
            this.name = "Legacy";
        }
        return new Legacy().stack.split("\n")[0];
    },
);

async function main() {
    setImmediate(() => emitter.emit("later", 1, 2));
    console.log(await EventEmitter.once(emitter, "later"));
    setImmediate(() => [1, 2, 3].forEach((n) => emitter.emit("n", n)));
    for await (const [n] of EventEmitter.on(emitter, "n")) {
        console.log(n);
        if (n === 2) {
            break;
        }
    }
    console.log(emitter.eventNames(), await util.promisify((a, callback) => callback(null, a))(5));
    util.callbackify(() => Promise.reject(null))((error) => console.log(error.code));
}
main();
