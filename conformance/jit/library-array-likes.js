// Arrays that are frozen or have other properties, and `arguments`, through the builtins that copy.
// flags: --tiers=none
// flags: --tiers=baseline,optimizing --stress=eager,collect

const range = (count) => Array.from({ length: count }, (_, i) => (i % 3 ? `s${i}` : { i }));
const layout = (object) =>
    Reflect.ownKeys(object).map((key) => {
        const { value, get, writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(object, key);
        return `${String(key)}=${describe(get ? "getter" : value)}:${+!!writable}${+enumerable}${+configurable}`;
    }).join();
const mapped = function (a, b) {
    a = "changed";
    return arguments;
};
const unmapped = function () {
    "use strict";
    return arguments;
};
const after = (object, change) => (change(object), object);
const match = () => /(?<first>a)(x)?(b)/.exec("cab");
class Heir extends Array {}

const makers = [
    ...[0, 1, 2, 16, 17, 40].map((count) => () => Object.freeze(range(count))),
    () => Object.seal(range(3)),
    () => Object.preventExtensions(range(3)),
    () => Object.freeze(after(range(12), (array) => array.shift())),
    () => Object.freeze([1, , 3]),
    () => Object.freeze(after([], (array) => ((array[1] = 1), (array[0] = 0)))),
    () => Object.freeze(after(range(2), (array) => (array.length = 4))),
    () => Object.freeze(after(range(2), (array) => (array.name = 1))),
    () => Object.freeze(after(range(2), (array) => Object.create(array))),
    () => Object.freeze(Heir.from(range(3))),
    () => Object.freeze(match()),
    () => after(Object.seal(range(3)), (array) => (array[1] = "assigned")),
    () => after(range(3), (array) => Object.defineProperty(array, 1, { enumerable: false })),
    () => after(range(3), (array) => Object.defineProperty(array, "length", { writable: false })),
    () => after(range(3), (array) => (array.constructor = Heir)),
    () => after(range(3), (array) => (array[Symbol.isConcatSpreadable] = false)),
    () => Object.setPrototypeOf(range(3), Object.create(Array.prototype, { 3: { set() {} } })),
    () => Heir.from(range(3)),
    match,
    () => Object.preventExtensions(match()),
    ...[mapped, unmapped].flatMap((list) => [
        () => list(),
        () => list(1, 2, 3),
        () => list(...range(40)),
        () => after(list(1, 2, 3), (object) => (object.length = 2)),
        () => after(list(1, 2, 3), (object) => delete object[2]),
        () => after(list(1, 2, 3), (object) => delete object[0]),
        () => after(list(1, 2, 3), (object) => delete object.length),
        () => after(list(1, 2, 3), (object) => (object[3] = 4)),
        () => Object.freeze(list(1, 2)),
    ]),
];
const { slice, splice, concat, push } = Array.prototype;
const actions = [
    ...[[], [1], [-2], [1, 2], [2, 1], [0, -1], [50], [1.5], ["1"]].map((args) => (list) => slice.apply(list, args)),
    ...[[], [1], [undefined], [-1], [0, 2], [1, 0, "x", "y"], [1, 1, "x"]].map((args) => (list) => splice.apply(list, args)),
    (list) => concat.call(list, list, 1),
    (list) => [0].concat(list),
    (list) => [0, ...list],
    (list) => Array.from(list[Symbol.iterator]()),
    (list) => JSON.stringify([list], null, 1),
    (list) => [Object.isFrozen(list), Object.isSealed(list), Object.isExtensible(list)],
    (list) => Object.assign(list, { rule: 1, index: 2 }).rule,
    (list) => Object.assign(list, { length: 1 }).length,
    (list) => Object.assign(list, { map: 1, 7: 2 }).length,
    (list) => push.call(list, 1),
    (list) => [Reflect.set(list, 0, 1), Reflect.deleteProperty(list, 0), Reflect.set(list, "length", 0)],
    (list) => Reflect.defineProperty(list, 0, { writable: false }),
];
for (const [index, make] of makers.entries()) {
    print(index, layout(make()));
    for (const action of actions) {
        const list = make();
        const outcome = outcomeOf(() => {
            const result = action(list);
            return Array.isArray(result) ? [result.constructor.name, layout(result)] : result;
        });
        print(outcome, layout(list));
    }
}

// Frozen arrays of one length share a shape, which a private field on one must not change.
class Stamp extends function (object) { return object; } {
    #mark = 1;
    static isOn = (object) => #mark in object;
}
const [stamped, plain] = [Object.freeze([1, 2]), Object.freeze([3, 4])];
show("stamped", outcomeOf(() => new Stamp(stamped)), Stamp.isOn(stamped), Stamp.isOn(plain), Object.isFrozen(stamped));

const reads = (list) => [list.length, list[0], list[2], list.indexOf(2), Reflect.set(list, 1, 0)];
showSurprises("reads", reads, (i) => [Object.freeze([i, 2])], [() => [[1, 2]], () => [Object.freeze([1, 2, 3])]]);

// The methods that make no array are inlined for any array.
const visits = (list) => [list.findIndex((x) => x === "b"), list.some((x) => !x), list.reduce((a, x) => a + x)];
showSurprises("visits", visits, () => [/(a)(x)?(b)/.exec("ab")], [
    () => [["a", "b"]],
    () => [Object.freeze(["a", "b"])],
    () => [Object.assign(["a", "b"], { length: 3 })],
    () => [Object.setPrototypeOf(["a", , "c"], ["x", "b"])],
    () => [Object.setPrototypeOf({ 0: "b", length: 1 }, Array.prototype)],
    () => [Object.setPrototypeOf(new Uint8Array(2), Array.prototype)],
]);
