// How a string or an array is stored never shows, in compiled code or in a shortcut.
// flags: --tiers=baseline
// flags: --tiers=baseline,optimizing,regexp

// The distinct outcomes on the way from cold to hot.
function showWarming(label, fn, makeArguments = () => []) {
    const outcomes = new Set();
    for (let i = 0; i < 2 * HOT_CALLS; i++) {
        if (i === HOT_CALLS) assertTier(fn, label);
        outcomes.add(outcomeOf(fn, makeArguments(i)));
    }
    print(`${label}: ${[...outcomes].join("; ")}`);
}

// Whether a store gets past a read-only length.
function hasSpareRoom(array, index = array.length) {
    Object.defineProperty(array, "length", { writable: false });
    try {
        array[index] = 0;
    } catch {
        // The length tells.
    }
    return array.length > index;
}

const lists = Array.from({ length: 11 }, (_, length) => Array.from({ length }, (_, i) => `k${i}`));
const makers = [
    (list) => list.map((key) => key),
    (list) => list.filter((key) => key),
    (list) => [...list],
    (list) => ((...rest) => rest)(...list),
    (list) => [[], [1], [1, 2], [1, 2, 3], [1, 2, 3, 4, 5]][list.length % 5],
    (list) => Array(...list),
    (list) => Object.keys(Object.fromEntries(list.map((key) => [key, 1]))),
    (list) => list.join().split(/,/),
    (list) => list.join().match(/k/g) ?? [],
    (list) => new RegExp("()".repeat(list.length)).exec(""),
    (list) => {
        const pushed = [];
        for (const key of list) pushed.push(key);
        return pushed;
    },
];
for (const make of makers) {
    const outcomes = new Set();
    for (let i = 0; i < HOT_CALLS; i++) {
        const list = lists[i % lists.length];
        outcomes.add(`${list.length}:${hasSpareRoom(Reflect.apply(make, undefined, [list]))}`);
    }
    assertTier(make, String(make));
    print([...outcomes].join(" "));
}
showWarming("index that is a float", hasSpareRoom, () => [[..."abcde"], new Float64Array([5])[0]]);

const half = "a".repeat(9000);
const pairs = [
    ["a", "a"],
    [half + half, half + half],
    [half + half, "a".repeat(18000)],
];
const compare = new Function("a", "b", "return [a == b, b != a, a === b];");
showWarming("ropes", compare, (i) => pairs[i < HOT_CALLS ? 0 : i % 3]);
const readAndCompare = new Function("a", "b", "return [a.charCodeAt(0), a[1], a == b];");
showWarming("ropes that were read", readAndCompare, (i) => [half + half, pairs[1 + (i & 1)][1]]);

// A former key that is appended to still finds its property.
let keyCount = 0;
const formerKey = () => Object.keys(JSON.parse(`{"k${++keyCount}": 1}`))[0];
const copies = [(key) => key.replace(/\s/g, ""), (key) => new RegExp(key).source];
for (const copy of copies) print({ [copy(formerKey()) + "z"]: "found" }[`k${keyCount}z`]);

showWarming("variable changed by its operand", function () {
    var text = "a";
    var operand = { valueOf: () => (text = "b") };
    text += operand;
    return text;
});

function store(array, index, value) {
    array[index] = value;
}
heat(store, () => [[1], 0, 1]);
const usesOfRefilled = [
    (array) => array.includes(7, { valueOf: () => array.push(7) * 0 }),
    (array) => array.indexOf(7, { valueOf: () => array.push(7) * 0 }),
    (array) => {
        Object.preventExtensions(Object.defineProperty(array, "length", { writable: false }));
        Object.defineProperty(array, 3, { writable: true, enumerable: true, configurable: true });
    },
    (array) => {
        const methods = [array.values, array.keys];
        return [...Object.defineProperty(array, Symbol.iterator, { get: () => methods.shift() })];
    },
];
for (const use of usesOfRefilled) {
    const array = [];
    for (const index of [2, 1, 0]) Reflect.apply(store, undefined, [array, index, index + 1]);
    print(outcomeOf(use, [array]));
}
