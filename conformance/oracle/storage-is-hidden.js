// Gives every built-in function and operator the same value stored in two ways, and prints each call
// that tells them apart. On qjs-reference, and so on Reheat, there is none.

const always = (value) => () => value;
const asFloat = (number) => new Float64Array([number])[0];

function asSparse(values) {
    const array = [...values, 0];
    delete array[values.length];
    array.length = values.length;
    return array;
}

const longText = (start, filler) => () => start + filler.repeat(600);
const ropes = [longText("a", "x"), longText("1", " "), longText("\u20ac", "x")];
const lists = [[3, undefined, [2]]];
const locks = [(array) => array, Object.preventExtensions, (array) => Object.defineProperty(array, "length", { writable: false })];

const twins = [
    ...ropes.map((rope) => [always([...rope()].join("")), rope]),
    ...[0, 3, -2].map((number) => [() => number, () => asFloat(number)]),
    ...lists.flatMap((list) => locks.map((lock) => [() => lock([...list]), () => lock(asSparse(list))])),
];

const others = (same) => [
    same,
    () => 3,
    () => -5n,
    () => "abc",
    () => (x) => x,
    () => [same(), 7],
    () => ({ [same()]: 1, k: same() }),
    () => new Map([1, 2, 3, 4, 5, same()].map((key) => [key, 1])),
    () => new Set([1, 2, 3, 4, 5, same()]),
];

function builtins() {
    const skipped = /^(random|now|Date|gc|print|queueMicrotask|captureStackTrace|wait|pause|fromAsync|getTime.*)$/;
    const roots = [Object, Array, String, Number, BigInt, Symbol, Math, JSON, Reflect, Map, Set, RegExp, Error];
    const holders = [...roots, ...roots.map((root) => root.prototype ?? {}), Uint8Array.__proto__];
    const methods = holders.flatMap((holder) =>
        Object.values(Object.getOwnPropertyDescriptors(holder)).map(({ value }) => value),
    );
    return [...methods, eval, parseInt, parseFloat, isNaN, escape, encodeURI, decodeURI].filter(
        (method) => typeof method === "function" && !skipped.test(method.name),
    );
}

const operators = "== === < >= + - * / % ** & >>> in = ??="
    .split(" ")
    .map((operator) => new Function("a", `return this ${operator} a`.replace(/this (=|\?\?=) /, "this[a] $1 ")));
operators.push(function spread(a) {
    return [...this, a];
});

function describe(value, depth = 0) {
    if (Object(value) !== value || depth > 2) {
        return typeof value === "object" ? "..." : typeof value + (Object.is(value, -0) ? "-0" : String(value));
    }
    if (typeof value === "function" || value instanceof String || value.length > 20) {
        return `${typeof value} of ${value.length}`;
    }
    const keys = Reflect.ownKeys(value).filter((key) => key !== "stack");
    const size = [Map.prototype, Set.prototype].includes(Object.getPrototypeOf(value)) ? value.size : "";
    return `{${size}${keys.slice(0, 8).map((key) => `${String(key)}:${describe(Object.getOwnPropertyDescriptor(value, key).value, depth + 1)}`)}}`;
}

function outcome(method, makers) {
    const values = makers.map((make) => make());
    let result;
    try {
        result = Reflect.apply(method, values[0], values.slice(1));
    } catch (error) {
        result = `${error.name}: ${error.message}`;
    }
    return describe(result) + values.filter(Array.isArray).map((array) => describe(array));
}

let calls = 0;
const told = new Set();
for (const method of [...builtins(), ...operators]) {
    for (const [first, second] of twins) {
        for (const other of others(first)) {
            for (const place of [(twin) => [twin, other], (twin) => [other, twin], (twin) => [other, other, twin]]) {
                calls++;
                if (outcome(method, place(first)) !== outcome(method, place(second))) {
                    told.add(`${method.name === "anonymous" ? method : method.name} on a ${typeof first()}`);
                }
            }
        }
    }
}
print([...told].join("\n") || `${calls > 50000 ? "no" : "too few calls to say that no"} call tells the storage`);
