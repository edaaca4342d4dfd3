// An array with holes behaves as the engine's sparse one does, in each of its three forms and as it
// goes between them.
// flags:
// flags: --tiers=baseline --stress=eager
// flags: --stress=eager --jit verify=on
// flags: --stress=deopt
// flags: --stress=collect

function odds(length) {
    const array = new Array(length);
    for (let i = length - 1; i >= 0; i -= 2) array[i] = i;
    return array;
}

function dump(array) {
    const members = Reflect.ownKeys(array).map((key) => {
        const { value, writable, enumerable, configurable } = Object.getOwnPropertyDescriptor(array, key);
        return `${String(key)}=${describe(value)}/${+!!writable}${+enumerable}${+configurable}`;
    });
    return members.join(" ");
}

function sum(array, start, end) {
    let total = 0;
    for (let i = start; i < end; i++) total += array[i] ?? 1000;
    return total;
}

function store(array, index, value) {
    "use strict";
    array[index] = value;
    return dump(array);
}

// Holes and indices past the end are read in line, and holes are filled in line.
{
    const read = copyOf(sum);
    show("reads", heat(read, (i) => [i % 3 ? odds(8) : [1, 2, 3], 0, 10]));
    assertTier(read);
    assert(!isOptimizerUndisturbed || !/= (generic|call|ask) /.test(jit.ir(read)), "holes need no call");
    show("fills", heat(odds, () => [8]));
    assertIrHas(odds, /= store .*\n.*= store .*width=4/, "filling holes");
}

const altered = (change) => () => {
    const array = odds(8);
    change(array);
    return array;
};
const unusualArrays = [
    () => [1, , 3, , , 6],
    () => new Array(5),
    () => [],
    altered((array) => (array.name = 1)),
    altered((array) => (array[-1] = 5)),
    altered((array) => (array[100000] = 5)),
    altered((array) => (array.length = 3)),
    altered((array) => (array.length = 2 ** 32 - 1)),
    altered((array) => array.fill(2)),
    altered((array) => Object.freeze(array)),
    altered((array) => Object.seal(array)),
    altered((array) => Object.preventExtensions(array)),
    altered((array) => Object.defineProperty(array, "length", { writable: false })),
    altered((array) => Object.defineProperty(array, 2, { get: () => 7, configurable: true })),
    altered((array) => Object.defineProperty(array, 1, { writable: false })),
    altered((array) => Object.setPrototypeOf(array, [9, 9, 9, , 9, 9, 9, 9, 9, 9])),
    altered((array) => Object.setPrototypeOf(array, odds(11))),
    altered((array) => Object.setPrototypeOf(array, new Proxy([], { get: () => 3, set: () => true }))),
    () => Object.create(odds(8)),
    () => new Proxy(odds(8), {}),
    () => Object.assign(new (class extends Array {})(), { 3: 1 }),
];
showFailedGuesses(
    "load",
    sum,
    () => [odds(8), 0, 10],
    [() => [odds(8), -2, 2], ...unusualArrays.map((make) => () => [make(), -1, 10])],
);

function countPresent(array, start, end) {
    let count = 0;
    for (let i = start; i < end; i++) count += i in array;
    return count;
}
show("in", heat(countPresent, (i) => [i % 3 ? odds(8) : [1, 2, 3], 0, 10]));
assertCallsNothing(countPresent, "`in`");
showFailedGuesses(
    "in",
    countPresent,
    () => [odds(8), 0, 10],
    unusualArrays.map((make) => () => [make(), -1, 10]),
);

function iterate(array, change) {
    const [first, second = "none"] = array;
    let count = 0;
    for (const item of array) {
        count += item === undefined ? 100 : 1;
        change(array);
        if (count > 2000) break;
    }
    return [first, second, count];
}
const leave = () => {};
const iterated = (i) => [[odds(8), [1, 2, 3], new Array(3)][i % 3], leave];
show("for-of", heat(iterate, iterated));
assertCallsNothing(iterate, "for-of");
showFailedGuesses("for-of", iterate, iterated, [
    ...unusualArrays.map((make) => () => [make(), leave]),
    () => [odds(8), (array) => array.fill(1)],
    () => [odds(8), (array) => array.pop()],
    () => [odds(8), (array) => (array[100000] = 1)],
    () => [odds(8), (array) => Object.setPrototypeOf(array, [1, 2, 3, 4, 5])],
    () => [[1, 2, 3, 4], (array) => delete array[2]],
]);

for (const make of unusualArrays) {
    const array = make();
    const pushed = outcomeOf(() => array.push(1));
    print(pushed, [1, 2, 3].map(() => outcomeOf(() => array.pop())).join(), dump(array));
}

const put = (array, index) => {
    "use strict";
    array[index] = "new";
    return array.length;
};
heat(put, (i) => [i % 4 ? odds(8) : [0, 1], i % 10]);
for (const [number, make] of unusualArrays.entries()) {
    for (const index of [-1, 0, 1, 2, 7, 8, 9, 300, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1]) {
        const array = make();
        print(number, index, outcomeOf(put, [array, index]), index in array, dump(array));
    }
}

// Random work, in which arrays go through all the forms.
{
    let seed = 1;
    const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
    const anywhere = (array) => random(Math.min(array.length, 600) + 3);
    const steps = [
        (array) => (array[anywhere(array)] = random(9)),
        (array) => (array[anywhere(array)] = { owner: array }),
        (array) => (array[anywhere(array)] = undefined),
        (array) => (array[random(400)] = `text${random(9)}`),
        (array) => delete array[anywhere(array)],
        (array) => (array.length = anywhere(array)),
        (array) => array.push(1),
        (array) => array.push(1, 2),
        (array) => array.pop(),
        (array) => array.shift(),
        (array) => array.unshift(3),
        (array) => array.splice(anywhere(array), random(3), 4),
        (array) => array.fill(5, anywhere(array), anywhere(array)),
        (array) => array.copyWithin(anywhere(array), anywhere(array)),
        (array) => array.reverse(),
        (array) => array.sort(),
        (array) => array.indexOf(undefined),
        (array) => array.includes(undefined),
        (array) => Object.keys(array.map((item) => item)).join(),
        (array) => Object.keys(array.slice(1).concat(array)).join(),
        (array) => Object.hasOwn(array, anywhere(array)),
        (array) => anywhere(array) in array,
        (array) => Reflect.set({}, anywhere(array), 6, array),
        (array) => Reflect.defineProperty(array, anywhere(array), { value: 7 }) && (array.length = 0),
        (array) => {
            for (let i = array.length - 1; i >= 0; i--) array[i] ??= i;
        },
        (array) => {
            for (const key in array) delete array[+key + 1];
        },
    ];
    let hash = 0;
    for (let round = 0; round < 60; round++) {
        const array = [() => [], () => odds(random(40)), () => new Array(random(300))][round % 3]();
        for (let turn = 0; turn < 30; turn++) {
            let text;
            try {
                text = String(steps[random(steps.length)](array));
            } catch (error) {
                text = error.message;
            }
            text += `${array.length} ${Object.keys(array)} ${array}`;
            for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
        }
        if (round % 10 === 0) print(hash);
    }
}

// Elements die when they are deleted or cut off, with their array, and with a cycle through it.
for (const drop of [(array) => delete array[5], (array) => (array.length = 4), () => {}]) {
    let array = odds(8);
    const element = new WeakRef((array[5] = {}));
    drop(array);
    print("dropped", element.deref() === undefined);
    array = null;
    print("freed", element.deref() === undefined);
}
{
    let array = odds(8);
    const element = new WeakRef((array[4] = { array }));
    std.gc();
    print("held", element.deref() === array[4]);
    array = null;
    std.gc();
    print("collected", element.deref() === undefined);
}

// An element on a prototype shows through holes from then on, and a setter there takes stores.
{
    const read = copyOf(sum);
    const write = copyOf(store);
    globalThis.dump = dump;
    heat(read, () => [odds(8), 0, 10]);
    heat(write, (i) => [odds(8), i % 9, 1]);
    const array = odds(8);
    Object.prototype[8] = 50;
    const inherited = read(array, 0, 10);
    const popped = Object.assign(odds(8), { length: 9 }).pop();
    const found = [countPresent(array, 0, 10), iterate(odds(10), leave), popped];
    delete Object.prototype[8];
    let taken;
    Object.defineProperty(Array.prototype, 2, {
        get: () => 20,
        set: (value) => (taken = value),
        configurable: true,
    });
    const through = read(array, 0, 10);
    write(array, 2, "taken");
    delete Array.prototype[2];
    show("prototypes", inherited, found, array.indexOf(50), through, taken, dump(array));
}
assertNothingDeclined();
