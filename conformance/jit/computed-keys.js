// Keys that are not names yet, sparse arrays, `in`, and comparisons with constant strings.
// flags: --tiers=baseline
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt

const symbol = Symbol("abc");
const both = () => ({ [symbol]: "symbol", abc: "name", "-1": "negative", 7: "index", "": "empty" });
const widened = (text) => `β${text}`.replace("β", "");
const keys = [
    () => symbol,
    () => symbol.description,
    () => Symbol.iterator.description,
    () => ["a", "bc"].join(""),
    () => widened("abc"),
    () => ["-", 1].join(""),
    () => [7].join(""),
    () => ["never", "seen"].join("/"),
    () => ["to", "String"].join(""),
    () => ["len", "gth"].join(""),
    () => "",
];
const receivers = [both, () => [1], () => new Uint8Array(8), () => new Proxy({}, { has: () => true })];
const pairs = receivers.flatMap((receiver) => keys.map((key) => () => [receiver(), key()]));

for (const operation of [
    (object, key) => object[key],
    (object, key) => key in object,
    (object, key) => Object.hasOwn(object, key),
    (object, key) => {
        object[key] = 3;
        return Reflect.ownKeys(object).map((own) => `${String(own)}=${object[own]}`);
    },
]) {
    heat(operation, (i) => [both(), keys[i % 5]()]);
    assertTier(operation);
    print(pairs.map((pair) => outcomeOf(operation, pair())).join("; "));
}

const sparse = () => Object.assign([], { 2: "c", 9: "j" });
const withSetter = (object) => Object.setPrototypeOf(object, Object.defineProperty({}, 5, { set: print }));

showSurprises(
    "load from a sparse array",
    (list, index) => list[index],
    (i) => [sparse(), i % 12],
    fixed([Object.assign([], { 1: 1, 0: 0 }), 1], [Object.setPrototypeOf(sparse(), [7]), 0], [sparse(), -1]),
);

showSurprises(
    "new element",
    (list, index) => {
        "use strict";
        list[index] = "new";
        return [Object.entries(list), list.length];
    },
    (i) => [i & 1 ? sparse() : {}, i % 14],
    [
        () => [Object.preventExtensions(sparse()), 5],
        () => [Object.defineProperty(sparse(), "length", { writable: false }), 5],
        () => [Object.defineProperty(sparse(), "length", { writable: false }), 10],
        () => [Object.assign(sparse(), { length: 2 ** 32 - 1 }), 11],
        () => [sparse(), 2 ** 31 - 1],
        () => [Object.setPrototypeOf({}, Object.freeze({ 5: "fixed" })), 5],
        () => [Object.setPrototypeOf({}, new String("abcdef")), 5],
        () => [withSetter(sparse()), 4],
    ],
);

const alphabet = "aébcdefghijklmnopq";
for (let length = 0; length < alphabet.length; length++) {
    const text = alphabet.slice(0, length);
    const literal = JSON.stringify(text);
    const compare = new Function("other", `return [other === ${literal}, ${literal} !== other];`);
    const others = [text, widened(text), `${text}!`, text.slice(1), length, null];
    for (let i = 0; i < length; i++) others.push(`${text.slice(0, i)}ÿ${text.slice(i + 1)}`);
    heat(compare, (i) => [others[i % others.length]]);
    assertTier(compare);
    print(others.map((other) => compare(other).map(Number).join("")).join(" "));
}

// This goes last, since an index on a prototype ends the shortcuts for good.
const loadHole = (list) => [list[0], list[1]];
heat(loadHole, () => [sparse()]);
assertTier(loadHole);
Array.prototype.push("pushed");
show("hole", loadHole(sparse()));
Object.prototype[1] = "assigned";
show("hole", loadHole(sparse()));
