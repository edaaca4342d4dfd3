// What util.inspect and util.format can show only with the engine's help.
const util = require("util");
const vm = require("vm");
const show = require("./show.js");

const revoked = Proxy.revocable({}, {});
revoked.revoke();
class Counter {
    #count = 1;
    get count() {
        return this.#count;
    }
}
const foreign = vm.runInNewContext(`[new Map([[1, 2]]), /a/, new Date(0), Promise.resolve(1),
    Object.assign(new Error("far"), { stack: "Error: far" })]`);
show(
    () => revoked.proxy,
    () => util.inspect(new Proxy([1], { a: 2 }), { showProxy: true }),
    () => foreign,
    () => [Map, Set, Date, RegExp, Promise].map((Type) => Object.create(Type.prototype)),
    () => [new Set([1]), [1], /a/, () => {}].map((each) => Object.setPrototypeOf(each, null)),
    () => [Uint8Array.of(1), Float64Array.of(2)].map((each) => Object.setPrototypeOf(each, null)),
    () => Object.assign(Uint8Array.of(1), { constructor: 1 }),
    () => Object.freeze(Object.create(null)),
    () => Object.assign([1], { [2 ** 32 - 1]: 2, [Symbol("s")]: 3 }),
    () => util.inspect(new Counter(), { showHidden: true, getters: true }),
    () => util.inspect([Uint8Array.of(1), new WeakSet()], { showHidden: true }),
    () => Array.from({ length: 30 }, (_, i) => "🚀✅e\u0301".repeat(i % 3)),
    () => [Buffer.alloc(51), Object.assign(Buffer.of(1, 2), { a: 1 })],
    () =>
        [
            Buffer.from("text"),
            new URL("a:b"),
            new URLSearchParams("a=1"),
            { [Symbol.toPrimitive]: () => "primitive" },
            new (class Own {
                toString = () => "own";
            })(),
            { __proto__: null, [Symbol.toPrimitive]: () => "bare" },
            new Counter(),
            Object.create(null),
            [1, [2]],
        ].map((each) => util.format("%s", each)),
    () => util.format("%o %j %i %c%%", [new Proxy({}, {})], globalThis, "1.5", "css"),
    () => util.formatWithOptions(1),
    () => util.stripVTControlCharacters("\x9b1ma\x1b]8;;link\x1b\\b\x1b(Bc"),
    () => util.styleText("red", "text", { validateStream: 1 }),
    () => util.styleText(["bold", "grey"], "text", { validateStream: false }),
);
