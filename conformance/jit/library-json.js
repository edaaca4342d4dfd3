// JSON.stringify and JSON.parse: the usual values, and those that the engine must handle.

const controls = String.fromCharCode(...Array.from({ length: 256 }, (_, i) => i));
const shared = { twice: true };
const cycle = { before: [1], inner: [{}] };
cycle.inner[0].back = cycle;
const nest = (depth) => (depth ? [{ in: nest(depth - 1) }] : [new Date(0)]);
const values = [
    [0, -0, -1, 2 ** 31, -(2 ** 31), 0.1, 1e21, 1e-7, NaN, -Infinity, 2 ** 53, true, false, null],
    [controls, controls + "Ā\ud800😀", "r".repeat(9000) + '"', { [controls]: 1, ā: 2 }],
    { a: undefined, b: Symbol(), c() {}, [Symbol()]: 1, d: [undefined, Symbol(), () => {}] },
    { skipped: undefined },
    [[], {}, [[]], [{}], shared, shared, new Array(2), Object.create(null)],
    { b: 1, 2: 2, 4294967294: 3, 1: [4] },
    [{ a: 1 }, { toJSON: (key) => `key ${key}` }, Object.create({ toJSON: () => [shared] })],
    [[1], Object.assign([2], { toJSON: () => 3 }), { toJSON: 4 }],
    [new Number(1), new String("s"), new Boolean(false), new Map(), JSON.rawJSON("1.0")],
    { list: [1, 2], late: Object.defineProperty({}, "x", { get: () => print("got"), enumerable: true }) },
    Object.defineProperty({ a: 1 }, "hidden", { value: 2 }),
    [new Proxy([1], {}), new Proxy({ a: [1] }, {})],
    { ok: 1, big: [1n] },
    cycle,
    nest(12),
    nest(70),
];
for (const value of values) {
    for (const gap of [undefined, 2, "Ā\t"]) {
        print(outcomeOf(() => JSON.stringify(value, null, gap)));
    }
}
show("replacers", JSON.stringify(values[5], ["b", 1]), JSON.stringify([[1]], (_, value) => value));
Object.prototype.toJSON = function () {
    return Array.isArray(this) ? this : "object";
};
show("inherited toJSON", JSON.stringify([[{}], 1]));
delete Object.prototype.toJSON;

// The ancestor is met again, although it holds no cycle by then.
const ancestor = { child: { toJSON: () => (delete ancestor.child, [ancestor]) } };
show("ancestor", outcomeOf(() => JSON.stringify(ancestor)));

const texts = [
    ...values.slice(0, 6).map((value) => JSON.stringify(value, null, 1)),
    '[{"a":1,"b":2},{"a":3,"b":4},{"b":5,"a":6},{"a":7,"a":8},{"a":9,"b":1,"a":2},{"":0}]',
    '[{"1":1,"0":2,"01":3},{"1":1,"0":2,"01":3},{"__proto__":[]},{"\\u0061":1,"é":2}]',
    '"\\u00e9\\ud83d\\ude00\\ud800\\/\\b\\f\\n\\r\\t\\"\\\\é😀\ud800"',
    "[-0, -0.0, 1E2, 1e-2, 1.5e+300, 1e999, 123456789012345, 1234567890123456789, 0.1234567890123456]",
    "[".repeat(200) + "]".repeat(200),
    ...`|[|]|{|[1,]|[,1]|{"a"}|{"a":}|{"a":1,}|{a:1}|[1 2]|[1]]|01|-|-a|1.|.5|1.e1|1e|1e+|+1|0x10|1_0|1n
|tru|truex|nul|"a|"\\|"\\x"|"\\u12"|"\\u12g4"|"\t"|\ufeff1|1\0|"\0"|\v1|'a'|[1.5.2]|NaN| \r\n\t1 `.split("|"),
];
for (const text of texts) {
    print(outcomeOf(() => JSON.parse(text)));
}
const [one, other] = JSON.parse('[{"x":1,"y":2},{"x":3,"y":4}]');
delete one.x;
other.z = 5;
show("siblings", one, other);
show("reviver", JSON.parse("[1.0]", (_, value, { source }) => source ?? value));
