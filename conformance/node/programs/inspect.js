const util = require("util");

class Point {
    x = 1;
    static origin = 0;
    get hidden() {
        return 1;
    }
}
class Tagged {
    get [Symbol.toStringTag]() {
        return "tag";
    }
}
class List extends Array {}
class Registry extends Map {}
class Failure extends Error {}
const cycle = { list: [] };
cycle.list.push(cycle, { cycle });
const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));
const withStack = (error, frames = "\n    at here") =>
    Object.assign(error, { stack: error + frames });
const rejected = Promise.reject(3);
rejected.catch(() => {});

const values = [
    -0,
    1e21,
    5n,
    NaN,
    undefined,
    null,
    Symbol("s"),
    "it's",
    `"'`,
    "\"'`",
    "\n\t\0\x7f\\é\ud800",
    "a long line that goes on\n".repeat(5),
    {},
    [],
    [[]],
    { a: { b: { c: { d: 1 } } } },
    [[[[1]]]],
    { a: [{ b: new Map([[1, 2]]), c: [], d: {}, e: new Point(), f() {}, g: /x/, h: new Date(0) }] },
    { "a-b": 1, 2: 2, $: 3, _ok: 4, [Symbol("k")]: 5, ["__proto__"]: 6 },
    {
        get a() {
            return 1;
        },
        set b(_) {},
        get c() {
            return 1;
        },
        set c(_) {},
    },
    Object.create(null),
    Object.assign(Object.create(null), { a: 1 }),
    Object.create({ a: 1 }),
    new Point(),
    Point,
    List,
    class {},
    new Tagged(),
    List.of(1, 2),
    new Registry([["a", {}]]),
    cycle,
    function named() {},
    () => {},
    async function later() {},
    function* steps() {},
    async function* both() {},
    Object.assign(function extra() {}, { a: 1 }),
    Math.max,
    Math,
    JSON,
    (function* () {})(),
    [].values(),
    new Map(),
    new Set(),
    new Set([1, "a", [2]]),
    new Map([[{ a: 1 }, new Set()]]),
    new Set(range(120)),
    new WeakMap(),
    new WeakSet(),
    new WeakRef(cycle.list),
    new Date(0),
    new Date(NaN),
    /a/gi,
    Object.assign(/a/, { b: 1 }),
    Object(1),
    Object("ab"),
    Object(false),
    Object(1n),
    Object(Symbol("s")),
    Promise.resolve({ a: 1 }),
    new Promise(() => {}),
    rejected,
    new Proxy({ a: 1 }, { get: () => undefined }),
    new Uint8Array(3),
    new Float64Array(),
    BigInt64Array.of(1n),
    new Uint16Array(130),
    new ArrayBuffer(2),
    new DataView(new ArrayBuffer(2)),
    Buffer.alloc(60),
    Buffer.alloc(0),
    Array(5),
    Object.assign([], { 1: 1, 5: 2, extra: 3 }),
    (function () {
        return arguments;
    })(1, 2),
    "abc".match(/b/),
    range(6),
    range(7),
    range(26),
    range(100),
    range(101, (i) => i * i),
    range(30, (i) => `item ${i}`),
    range(9, (i) => "字".repeat(i)),
    range(8, (i) => ({ i })),
    range(8, (i) => range(i)),
    range(20, (i) => (i % 2 ? null : i / 3)),
    range(3, (i) => `${i}`.repeat(30)),
    Object.fromEntries(range(12, (i) => [`key${i}`, i])),
    { text: "x".repeat(65) },
    { text: "x".repeat(66) },
    { text: "x".repeat(70) },
    withStack(new Error("plain")),
    withStack(new TypeError("bare"), ""),
    withStack(new Failure("sub")),
    withStack(Object.assign(new Error("coded"), { code: "E", name: "Named" })),
    { nested: [withStack(new RangeError("in"))] },
    withStack(new Error("outer", { cause: withStack(new Error("inner")) })),
    withStack(new AggregateError([1], "many")),
    { [util.inspect.custom]: (depth, options) => options.stylize(`depth\n${depth}`, "special") },
    { inner: { [util.inspect.custom]: () => ({ replaced: true }) } },
];
for (const value of values) {
    console.log(value);
    console.log([value]);
}

const sample = {
    b: [1, "two", null, { c: { d: [undefined] } }],
    a: new Set([1234567]),
    get e() {
        return 5;
    },
};
for (const options of [
    { depth: 0 },
    { depth: null },
    { depth: -1 },
    { colors: true },
    { compact: false },
    { compact: 1 },
    { compact: true, breakLength: 30 },
    { breakLength: Infinity },
    { sorted: true },
    { maxArrayLength: 1 },
    { maxStringLength: 1 },
    { getters: true },
    { numericSeparator: true },
]) {
    console.log(util.inspect(sample, options));
}
console.log(util.inspect([1], true), util.inspect(sample, false, 0), util.inspect("top"));
