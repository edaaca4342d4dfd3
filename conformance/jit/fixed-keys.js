// An element access whose key stays the same is cached as a named property is, until anything varies.
// flags: --tiers=baseline
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const symbol = Symbol("kept");
var key = symbol;
const withKey = (other, ...args) => () => ((key = other), args);
const usually = (make) => (i) => ((key = symbol), make(i));
const parent = { [symbol]: "inherited" };
const receivers = [
    () => [{ other: 1, [symbol]: 2 }],
    () => [{}],
    () => [Object.create(parent)],
    () => [Object.create(Object.freeze({ [symbol]: "fixed" }))],
    () => [Object.freeze({ [symbol]: 3 })],
    () => [Object.preventExtensions({})],
    () => [{ get [symbol]() { return 4; }, set [symbol](value) { this.seen = value; } }],
    () => [Object.create({ get [symbol]() { return 5; }, set [symbol](value) { this.seen = value; } })],
    () => [new Proxy({}, { get: () => 6 })],
    () => [[1]],
    () => [new Uint8Array(1)],
    ...fixed(["text"], [1], [null]),
];
const keys = ["other", "length", "0", 0, "-1", Symbol("kept"), { toString: () => "other" }, undefined];
const surprises = [...receivers, ...keys.map((other) => () => withKey(other, { [symbol]: 1, other: 2, 0: 3 })())];
for (const access of ["object[K]", "object[K]?.()", "(object[K] = 7, [object[K], object.seen, object.other])"]) {
    for (const name of ["symbol", "key"]) {
        const fn = `(object) => { ${name === "key" ? '"use strict";' : ""} return ${access.replaceAll("K", name)}; }`;
        showFailedGuesses(fn, fn, usually((i) => [i % 2 ? { [symbol]: () => 1 } : {}]), surprises);
    }
}

function Holder(value) {
    this[symbol] = value;
    this["a-b"] = value;
}
const sums = (x) => {
    const holder = new Holder(x);
    return holder[symbol] + holder["a-b"];
};
show("never made", heat(sums, (i) => [i]));
assertAllocatesNothing(sums, "an object with fixed keys");

// What is inherited or absent is watched.
const heir = Object.create(parent);
const reads = () => [heir[symbol], heir[Symbol.iterator], {}[symbol]];
const adds = (object) => ((object[symbol] = 1), Object.hasOwn(object, symbol));
for (const change of [
    () => (parent[symbol] = "assigned"),
    () => (parent[Symbol.iterator] = "added"),
    () => delete parent[symbol],
    () => (Object.prototype[symbol] = "everywhere"),
    () => Object.defineProperty(Object.prototype, symbol, { get: () => "got", set() {} }),
    () => delete Object.prototype[symbol],
    () => Object.setPrototypeOf(parent, { [symbol]: "above" }),
    () => (heir[symbol] = "own"),
]) {
    const [reader, adder] = [copyOf(reads), copyOf(adds)];
    const before = [heat(reader), heat(adder, () => [{}])];
    change();
    print(before, outcomeOf(reader), outcomeOf(adder, [{}]));
}

// A store reaches code that took the property for a constant.
const constants = Object.create({ [symbol]: 1 });
const [constant, assign] = [() => constants[symbol], (value) => (Object.getPrototypeOf(constants)[symbol] = value)];
show("constant", heat(constant), heat(assign, (i) => [i]), constant());

// The number of a name that has died is given to another.
for (let round = 0; round < 6; round++) {
    const reader = copyOf((object) => object[key]);
    key = Symbol();
    heat(reader, () => [{ a: 1 }], round % 2 ? HOT_CALLS : 100);
    key = undefined;
    key = round < 4 ? Symbol() : Object.keys({ [`-${round}`]: 1 })[0];
    show("reused", heat(reader, () => [{ a: 1 }]), reader({ a: 1, [key]: 2 }), reader(Object.create({ [key]: 3 })));
}

const same = (a, b) => [a === b, a === symbol, b !== Symbol.iterator];
showSurprises("symbols", same, () => [symbol, symbol], fixed([Symbol("kept"), symbol], ["kept", symbol], [symbol.description, symbol], [Symbol.for("a"), Symbol.for("a")], [Object(symbol), symbol], [1, Symbol.iterator]));

// Keys that are not names: indices as text, and text that no object has as a key.
const fresh = (text) => [...text].join("");
const looks = (object, text) => [object[fresh(text)], fresh(text) in object];
const holders = [
    { 1: "a", 4294967294: "b", 4294967295: "c", "01": "d", "1x": "e", "": "f" },
    [0, 1],
    [0, , 2],
    Object.freeze([0, 1]),
    Object.assign([], { 4294967294: "last" }),
    Object.create([0, 1]),
    Object.create({ get 1() { return "got"; }, "1x": "inherited" }),
    Object.setPrototypeOf(new Uint8Array(2), { 2: "hidden", "1.5": "hidden", "1x": "seen" }),
    Object("ab"),
    (function () { return arguments; })(0, 1),
    Object.create(new Proxy({}, { get: (_, name) => `trap ${name}`, has: () => true })),
];
const texts = ["1", "2", "01", "1x", "", "1.5", "-0", "2147483648", "4294967294", "4294967295", "4294967296"];
for (const holder of holders) {
    const hot = copyOf(looks);
    heat(hot, (i) => [holders[0], `unknown ${i}`]);
    show("no name", ...[...texts, ["never", "a key"].join(), [9, "e", 99].join("")].map((text) => hot(holder, text)));
}

// Neither the cache nor the code keeps a symbol alive where script could tell.
let passingKey = Symbol("passing");
const roundTrip = (object) => ((object[passingKey] = 1), object[passingKey]);
heat(roundTrip, () => [{}]);
assertTier(roundTrip);
const passed = new WeakRef(passingKey);
passingKey = "another";
std.gc();
show("a key that has died", passed.deref(), roundTrip({}));
