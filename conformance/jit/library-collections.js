// Map, Set and their weak kin: keys that are equal in different forms, growth, and construction.

const long = "k".repeat(9000);
const grown = Array.from({ length: 400 }).reduce((text) => text + "g", "");
const symbol = Symbol("name");
// The keys of a row are equal, and differ from those of every other row.
const rows = [
    [0, -0, 0.5 - 0.5],
    [7, 3.5 * 2, new Float64Array([7])[0]],
    [-(2 ** 31), new Float64Array([-(2 ** 31)])[0]],
    [2 ** 31, 2 ** 30 * 2],
    [NaN, 0 / 0, new Float64Array(new BigUint64Array([0xfff8000000000123n]).buffer)[0]],
    [7n, 2n ** 70n / 2n ** 67n - 1n],
    [2n ** 70n, 2n ** 35n * 2n ** 35n],
    ["name", "na" + "me".slice(0), symbol.description, "Ānam".slice(1) + "e"],
    ["7", String(7)],
    [long + "x", `${long}x`, [long, "x"].join(""), ("Ā" + long + "x").slice(1)],
    [grown, "g".repeat(400)],
    ["", "x".slice(1)],
    [symbol],
    [true],
    [false],
    [null],
    [undefined],
    [Math],
];
const byRow = new Map(rows.map((keys, row) => [keys.at(-1), row]));
for (let i = 0; i < 3000; i += 500) {
    show(
        "rows",
        rows.map((keys) => keys.map((key) => byRow.get(key))),
    );
    for (let j = i; j < i + 500; j++) {
        byRow.set(j + 0.25, j).set(`key${j}`, j);
    }
}
show("distinct", new Set(rows.flat()).size, [...new Set([-0])]);

// A string that is extended in place must not keep its old hash.
function countPrefixes() {
    const known = new Set(Array.from({ length: 600 }, (_, i) => "a".repeat(i)));
    let found = 0;
    for (let i = 0, text = ""; i < 600; i++) {
        found += known.has(text);
        text += "a";
    }
    return found;
}
show("prefixes", heat(countPrefixes, undefined, 20));

const changing = new Set([1, 2, 3]);
const visited = [];
for (const [value] of changing.entries()) {
    visited.push(value);
    changing.delete(value);
    changing.delete(value + 1);
    for (let i = 1; value < 40 && i < 12; i++) {
        changing.add(value * 3 + i);
    }
    if (visited.length === 50) {
        changing.clear();
        changing.add(1000);
    }
}
show("changed while iterating", visited);
show("wrong iterator", outcomeOf(() => new Map().keys().next.call(new Set().keys())));

const keys = Array.from({ length: 200 }, () => ({}));
const weak = new WeakMap(keys.map((key, i) => [key, i]));
keys.length = 100;
show("weak", keys.every((key, i) => weak.get(key) === i), weak.delete(keys[0]), weak.has(keys[0]));

function construct(label, make) {
    show(label, outcomeOf(() => [...make()]));
}
const pairs = () => [[1, 2], ["a", 3, 4], [1, 5]];
construct("pairs", () => new Map(pairs()));
construct("short pairs", () => new Map([[1], [], "ab".split(""), { 0: 8, 1: 9 }]));
construct("no pair", () => new Map([[1, 2], 3]));
construct("missing elements", () => new Set(Object.assign([1], { length: 3 })));
construct("own iterator", () => new Set(Object.assign([1], { [Symbol.iterator]: [].keys })));
class Doubling extends Map {
    set(key, value) {
        return super.set(key, value * 2);
    }
}
construct("subclass", () => new Doubling(pairs()));
class Confused extends Map {}
Confused.prototype.set = Set.prototype.add;
construct("adder of another class", () => new Confused(pairs()));
const arrayIterator = Object.getPrototypeOf([].values());
const { next } = arrayIterator;
arrayIterator.next = () => ({ done: true });
const sizeWithOtherNext = new Set([1, 2]).size;
arrayIterator.next = next;
show("other next", sizeWithOtherNext);
