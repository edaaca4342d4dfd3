// Copies, searches and changes at the ends of arrays, and each way that script can watch them.

let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;

// Mixes the operations that move the start of the elements with those that move or free the block.
function churn(bias) {
    const list = Array.from({ length: 40 }, (_, i) => ({ i }));
    const steps = [
        (i) => list.push({ i }),
        (i) => list.unshift({ i }),
        () => list.shift()?.i,
        () => list.pop()?.i,
        (i) => list.unshift({ i }, { i: -i }, { i }),
        (i) => (list[list.length] = { i }).i,
        (i) => list.splice(random(9) - 4, random(4), ...Array(random(4)).fill({ i })).length,
        () => (list.length -= list.length > 3 ? 2 : 0),
    ];
    let hash = 0;
    for (let i = 0; i < 2000; i++) {
        hash = (hash * 31 + (steps[random(3) ? random(steps.length) : bias](i) ?? 0)) | 0;
    }
    list.shift();
    if (bias % 2) {
        Object.freeze(list);
    }
    return list.reduce((sum, item) => (sum * 31 + item.i) | 0, hash);
}
show("churn", [0, 1, 2, 3, 4, 5].map(churn));

const numbers = () => Array.from({ length: 12 }, (_, i) => i);
class Listed extends Array {}
const makers = {
    plain: numbers,
    empty: () => [],
    mixed: () => [1.5 * 2, "3", "a" + "b".repeat(2), NaN, undefined, -0, "Āabb".slice(1), 3],
    unfilled: () => Object.assign([1, 2], { length: 5 }),
    frozen: () => Object.freeze(numbers()),
    closed: () => Object.preventExtensions(numbers()),
    fixedLength: () => Object.defineProperty(numbers(), "length", { writable: false }),
    subclass: () => Listed.from(numbers()),
    proxy: () => new Proxy(numbers(), {}),
    whole: () => Object.assign(numbers(), { [Symbol.isConcatSpreadable]: false }),
    ownSpecies: () => Object.assign(numbers(), { constructor: Listed }),
    ownIterator: () => Object.assign(numbers(), { [Symbol.iterator]: [].keys }),
};
const operations = [
    (list) => list.slice(),
    (list) => list.slice(-3, 11),
    (list) => list.slice(5, 2),
    (list) => list.slice({ valueOf: () => list.pop() & 1 }),
    (list) => list.splice(1),
    (list) => list.splice(-2, 9, "x"),
    (list) => list.splice(1, -1, "x", "y"),
    (list) => list.concat(list, 1, [[2]], { length: 1, 0: 3, [Symbol.isConcatSpreadable]: true }),
    (list) => [0].concat(list, "s", {}),
    (list) => [0, ...list, 1, ...list],
    (list) => Array.from(list),
    (list) => Listed.from(list),
    (list) => list.fill(7),
    (list) => list.fill(7, 3, -1),
    (list) => list.fill(7, 1, 4),
    (list) => list.map((value) => value),
    (list) => list.flatMap((value) => [value, [value]]),
    (list) => list.shift(),
    (list) => list.unshift(1, 2),
    (list) => [3, "abb", NaN, 0, undefined].map((value) => list.indexOf(value)),
    (list) => [3, "abb", NaN, 0, undefined].map((value) => list.includes(value, -5)),
];
function showAll(label, names) {
    // Not for-of, which one of the patches breaks.
    names.forEach((name) => {
        operations.forEach((operation) => {
            const list = makers[name]();
            const outcome = outcomeOf(() => {
                const result = operation(list);
                return [result, result instanceof Listed];
            });
            print(label, name, outcome, JSON.stringify(Object.entries(list)), list.length);
        });
    });
}
showAll("as made", Object.keys(makers));

function showPatched(label, object, key, descriptor) {
    const original = Object.getOwnPropertyDescriptor(object, key);
    Object.defineProperty(object, key, { configurable: true, ...descriptor });
    showAll(label, ["plain", "unfilled"]);
    delete object[key];
    if (original) {
        Object.defineProperty(object, key, original);
    }
}
showPatched("species", Array, Symbol.species, { get: () => Listed });
showPatched("constructor", Array.prototype, "constructor", { value: Listed });
showPatched("spreadable", Object.prototype, Symbol.isConcatSpreadable, { value: false });
showPatched("iterator", Array.prototype, Symbol.iterator, { value: [].keys });
showPatched("inherited", Object.prototype, 3, { value: "up", writable: true });
showPatched("setter", Array.prototype, 12, { set: (value) => print("set", value) });

const comparators = [
    undefined,
    (a, b) => a - b,
    (a, b) => b - a,
    (a, b) => a.key - b.key,
    (a, b) => b.key - a.key,
    (a, b) => a.key - b.other,
    (a) => a - a,
    async (a, b) => a - b,
];
const keyMakers = [
    () => random(50) - 25,
    () => [0, -0, 0.5, Infinity, -Infinity, 2 ** 40, 5e-324][random(7)],
    () => [1, 2, NaN, undefined, "3", null][random(6)],
    () => ["b", "a", "", "ab", "Ā", "Āa".slice(1), "10", "9"][random(8)],
];
for (const length of [0, 1, 2, 9, 33, 100]) {
    for (const makeKey of keyMakers) {
        const keys = Array.from({ length }, makeKey);
        const records = keys.map((key, other) => ({ key, other }));
        for (const comparator of comparators) {
            print(outcomeOf(() => keys.toSorted(comparator)));
            print(outcomeOf(() => records.toSorted(comparator).map(({ other }) => other)));
        }
    }
}
const watching = (key) => Object.defineProperty({}, "key", { get: () => (print("key", key), key) });
[3, 1, 2].map(watching).sort(comparators[3]);
show("frozen", outcomeOf(() => Object.freeze([2, 1]).sort(comparators[1])));

class Bytes extends Uint8Array {}
const bytes = new Uint8Array(4);
show("typed species", new Bytes(4).subarray(1) instanceof Bytes, bytes.slice(1));
bytes.constructor = { [Symbol.species]: Bytes };
show("own typed species", bytes.subarray(1) instanceof Bytes);
bytes.constructor = Object.create(Uint8Array);
show("species that is no constructor", outcomeOf(() => bytes.subarray(1)));
