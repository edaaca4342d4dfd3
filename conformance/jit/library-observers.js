// Each way that script can watch or patch a step that a fast path of the library skips. Every patch
// meets every operation, and what the patch sees is printed with the result.

// A string, since some of the patches break arrays.
let seen = "";
const note = (event, result) => ((seen += `${event};`), result);
const noted = (event, value) => ({
    valueOf: () => note(`${event}.valueOf`, value),
    toString: () => note(`${event}.toString`, value),
});
const watched = (target, name = "proxy") =>
    new Proxy(
        target,
        new Proxy({}, {
            get: (_, trap) => (...args) => {
                note(`${name}.${trap} ${typeof args[1] === "string" ? args[1] : ""}`);
                return Reflect.apply(Reflect[trap], undefined, args);
            },
        }),
    );
const withGetter = (object, key, value) =>
    Object.defineProperty(object, key, {
        get: () => note(`get ${String(key)}`, value),
        enumerable: true,
        configurable: true,
    });

const list = () => [9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 10, 11];
const unfilled = () => Object.assign([3, 1], { length: 4 });
const changed = (array, change) => [change(array), array];
const listArguments = function () {
    return arguments;
};
const operations = {
    slice: () => list().slice(2),
    splice: () => changed(list(), (array) => array.splice(1, 1, "x", "y")),
    concat: () => list().concat([1], unfilled(), {}),
    fill: () => [list().fill(0, 3), unfilled().fill(7)],
    shift: () => [changed(list(), (array) => array.shift()), unfilled().shift()],
    pop: () => [list().pop(), unfilled().pop()],
    unshift: () => changed(list(), (array) => array.unshift(1, 2)),
    spread: () => [...list(), ...unfilled()],
    from: () => Array.from(list()),
    map: () => list().map((value) => value),
    search: () => [unfilled().indexOf("up"), unfilled().includes(undefined)],
    sort: () => [list().sort((a, b) => a - b), ["b", "a"].sort(), unfilled().toSorted()],
    sortByKey: () => [{ key: 2 }, {}, { key: 1 }].sort((a, b) => a.key - b.key),
    join: () => [list().join(), unfilled().join("-")],
    apply: () => listArguments.apply(null, unfilled()),
    set: () => new Set(list()).size,
    pairs: () => new Map([[1, 2], [3, 4]]).get(3),
    shortPairs: () => new Map([[1, 2], [3]]).get(3),
    stringify: () => JSON.stringify({ key: [[1], { a: "s" }] }),
    stringifyHoles: () => JSON.stringify([unfilled()]),
    stringifyOthers: () => JSON.stringify([new Date(0), { big: 1n }]),
    parse: () => JSON.parse('[{"key":1,"2":[1,2,3]},{"key":2,"2":[]}]'),
    assign: () => Object.assign({}, { key: 1, other: 2 }),
    copy: () => ({ ...{ key: 1, other: 2 } }),
    entries: () => [Object.entries({ key: 1, b: 2, c: 3 }), Object.values({ key: 1, b: 2, c: 3 })],
    template: () => `${"a"}-${1}`,
    texts: () => ["a,b".split(","), "a,b".replace(",", "-"), "a,b".includes(",")],
    numbers: () => [(1.5).toFixed(1), Number("1.5"), 2n ** 40n + 1n, BigInt.asIntN(8, 255n)],
    spliceMatch: () => changed(/(a)(x)?(b)/.exec("ab"), (match) => match.splice(1, 1, "x", "y", "z")),
    spliceRest: () => changed(list(), (array) => array.splice(3)),
    assignToMatch: () => Object.entries(Object.assign(/a/.exec("a"), { key: 1, other: 2 })),
    frozen: () => {
        const array = Object.freeze(list());
        return [array.slice(1, 4), array.concat(array), [...array], JSON.stringify(array)];
    },
    sliceArguments: () => [].slice.call(listArguments(1, 2, 3), 1),
    define: () => Object.getOwnPropertyDescriptor(Object.defineProperty({}, "key", { value: 1 }), "key"),
    emptySet: () => new Set().add(1).size,
    trace: () => typeof new Error().stack,
};

// `patch` returns what undoes it. Results are described after that.
function showPatched(label, patch) {
    for (const name in operations) {
        let result;
        seen = "";
        const undo = patch();
        try {
            result = operations[name]();
        } catch (error) {
            result = error;
        }
        const events = seen;
        undo();
        print(label, name, describe(result), events);
    }
}
const defining = (object, key, descriptor) => () => {
    const original = Object.getOwnPropertyDescriptor(object, key);
    const length = Object.getOwnPropertyDescriptor(Array.prototype, "length").value;
    Object.defineProperty(object, key, { configurable: true, ...descriptor });
    return () => {
        delete object[key];
        Array.prototype.length = length;
        return original && Object.defineProperty(object, key, original);
    };
};
const reading = (object, key) => {
    const value = object[key];
    return defining(object, key, { get: () => note(`get ${String(key)}`, value) });
};
const calling = (object, key) => {
    const original = object[key];
    return defining(object, key, {
        value() {
            return note(`call ${String(key)}`, Reflect.apply(original, this, arguments));
        },
    });
};
const intercepting = (object, key) =>
    defining(object, key, { get: () => note(`get ${key}`, "up"), set: () => note(`set ${key}`) });
const inheriting = (object) => () => {
    const prototype = Object.getPrototypeOf(object);
    Object.setPrototypeOf(object, watched(Object.create(prototype)));
    return () => Object.setPrototypeOf(object, prototype);
};

function showWatched(label, action) {
    seen = "";
    print(label, outcomeOf(action), seen);
}
// Operands that watch, or that change what is being worked on.
const shrinking = (array, value) => ({
    valueOf: () => ((array.length = 2), value),
    toString: () => ((array.length = 2), value),
});
for (const action of [
    () => changed(list(), (array) => array.fill(0, shrinking(array, 1))),
    () => changed(list(), (array) => array.splice(1, shrinking(array, 5))),
    () => changed(list(), (array) => array.indexOf(3, shrinking(array, 0))),
    () => changed(list(), (array) => array.includes(undefined, shrinking(array, 0))),
    () => changed(list(), (array) => array.join(shrinking(array, "-"))),
    () => changed(list(), (array) => (array.unshift(shrinking(array, "s")), array.join()))[0],
    () => changed(list(), (array) => array.sort((a, b) => ((array.length = 2), a - b))),
    () => [noted("a", 2), noted("b", 1)].sort((a, b) => a - b).length,
    () => [noted("a", "y"), "x"].sort().length,
    () => [{ key: noted("a", 2) }, { key: 1 }].sort((a, b) => a.key - b.key).length,
    () => [watched({ key: 2 }), { key: 1 }].sort((a, b) => a.key - b.key).length,
    () => [2n, 1n].sort((a, b) => a - b),
    () => withGetter(list(), 1, "got").slice(0, 3),
    () => [...withGetter([1, 2], 1, "got")],
    () => [0].concat(watched([1]), watched({})).length,
    () => Array.prototype.sort.call(watched([2, 1]), (a, b) => a - b).length,
    () => Array.prototype.join.call(watched([2, 1])),
    () => Object.seal(list()).shift(),
    () => Object.isFrozen(watched(Object.freeze({ a: 1 }))),
    () => Object.defineProperty({}, "a", watched({ value: 1, enumerable: 1 })),
    () => Object.defineProperty({}, "a", Object.create(withGetter({ value: 1 }, "enumerable", true))),
    () => Object.getOwnPropertyDescriptor(watched({ a: 1 }), noted("key", "a")),
    () => Reflect.ownKeys(watched({ a: 1 })),
    () => Object.freeze(withGetter(list(), 1, "got")).slice(0, 3),
    () => [].slice.call(withGetter(listArguments(1, 2, 3), "length", 2)),
    () => [].slice.call(withGetter(listArguments(1, 2, 3), 1, "got")),
    () => Reflect.construct(Map, [], watched(Map)).size,
    () => Object.seal(list()).sort((a, b) => a - b),
    () => Object.defineProperty(list(), "length", { writable: false }).pop(),
    () => Math.max.apply(null, withGetter(listArguments(1, 2), "length", 1)),
    () => [...new Map([withGetter([1, 2], 1, "got"), watched([3, 4])])],
    () => Reflect.construct(Set, [[1]], watched(Set)).size,
    () => {
        const source = [1, 2];
        class Growing extends Set {
            add(value) {
                return super.add(value < 3 ? source.push(value + 2) : value);
            }
        }
        return [...new Growing(source)];
    },
    () => {
        const holder = { a: [1, { toJSON: () => (holder.a.push(2), delete holder.b) }], b: 1 };
        return JSON.stringify(holder);
    },
    () => JSON.stringify([[1], Object.create(watched({})), withGetter({}, "toJSON")]),
    () => JSON.stringify([Object.assign(new Number(1), noted("number", 2))], null, noted("gap", 1)),
    () => JSON.parse(noted("text", "[1]")),
    ...["indexOf", "lastIndexOf", "includes", "startsWith", "endsWith", "concat", "padEnd"].map(
        (name) => () => ""[name].call(noted("text", "aba"), noted("first", "a"), noted("second", 1)),
    ),
    ...["slice", "substring", "codePointAt", "trim", "toUpperCase"].map(
        (name) => () => ""[name].call(noted("text", " ab"), noted("first", 1), noted("second", 2)),
    ),
    () => "abc".includes(withGetter(noted("wanted", "b"), Symbol.match, false)),
    () => "abc".replace("b", noted("replacement", "x")),
    () => Object(2n ** 40n) + noted("addend", 1n),
    () => BigInt.asUintN(noted("width", 8), noted("value", -1n)),
    () => (1.25).toFixed(noted("places", 1)),
    () => [Number(noted("number", "1.5")), parseFloat(noted("float", "2.5"))],
    () => Date.prototype.toISOString.call(watched(new Date(0))),
    () => new (class extends Date {})(0).toISOString(),
    () => withGetter(() => new Error().stack, "name", "hidden")(),
    () => new DOMException("made").stack,
    () => {
        const holder = {};
        Error.captureStackTrace(holder);
        return holder.stack;
    },
    () => {
        const bytes = new Uint8Array(4);
        const get = () => (bytes.buffer.transfer(), Uint8Array);
        return Object.defineProperty(bytes, "constructor", { get }).slice(1);
    },
]) {
    showWatched("operands", action);
}

const arrayIterator = Object.getPrototypeOf([].values());
const assigning = (object, key, value) => () => {
    const original = object[key];
    object[key] = value;
    return () => (object[key] = original);
};
const patches = {
    nothing: () => () => {},
    species: reading(Array, Symbol.species),
    constructor: reading(Array.prototype, "constructor"),
    spreadable: reading(Object.prototype, Symbol.isConcatSpreadable),
    iteratorGetter: reading(Array.prototype, Symbol.iterator),
    iterator: calling(Array.prototype, Symbol.iterator),
    nextGetter: reading(arrayIterator, "next"),
    next: calling(arrayIterator, "next"),
    nextOfMaps: defining(arrayIterator, "next", { value: new Map().keys().next }),
    addGetter: reading(Set.prototype, "add"),
    add: calling(Set.prototype, "add"),
    set: calling(Map.prototype, "set"),
    toJSONOfObjects: reading(Object.prototype, "toJSON"),
    toJSONOfArrays: defining(Array.prototype, "toJSON", { value: () => "array" }),
    toJSONOfBigInts: defining(BigInt.prototype, "toJSON", { value: () => "big" }),
    toISOString: calling(Date.prototype, "toISOString"),
    concat: calling(String.prototype, "concat"),
    splitOfStrings: reading(String.prototype, Symbol.split),
    replaceOfStrings: reading(String.prototype, Symbol.replace),
    setter: intercepting(Object.prototype, "key"),
    readOnly: defining(Object.prototype, "key", { value: 0 }),
    prepareStackTrace: assigning(Error, "prepareStackTrace", () => note("prepare", 5)),
    heirOfProxy: inheriting(Set.prototype),
    // These turn some fast paths off for good, so they come last.
    firstElement: intercepting(Array.prototype, 0),
    readOnlyElement: defining(Array.prototype, 1, { value: "up" }),
    inheritedElement: intercepting(Object.prototype, 2),
    addedElement: intercepting(Array.prototype, 12),
    proxyAboveArrays: inheriting(Array.prototype),
};
for (const name in patches) {
    showPatched(name, patches[name]);
}
