// The host steps the iterators of maps, sets, strings and for-in for optimized code.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr
// flags: --tiers=baseline,optimizing --stress=collect

const loops = {
    values(source, change) {
        const seen = [];
        for (const value of source) {
            if (seen.push(value) === 2) {
                change(source, value);
            }
        }
        return seen;
    },
    // The pair is made only at the end, after its record may have gone.
    late(source, change) {
        let kept;
        let count = 0;
        for (const pair of source) {
            if (++count === 2) {
                change(source, pair);
                kept = pair;
            }
        }
        return [kept, count];
    },
    pairs(source, change) {
        const seen = [];
        for (const [key, value] of source) {
            if (seen.length === 2) {
                change(source, [key]);
            }
            seen.push(key, value);
        }
        return seen;
    },
    keys(source, change) {
        const seen = [];
        for (const key in source) {
            if (seen.push(key) === 2) {
                change(source, key);
            }
        }
        return seen;
    },
};
const textOf = (name) => `function ${loops[name]}`;

const map = () => new Map([1, 2, 3, 4].map((n) => [{ n }, [`value ${n}`]]));
const set = () => new Set([1, "two", [3], 4.5]);
const record = () => ({ a: 1, b: 2, c: 3, d: 4 });
const nothing = () => {};
const keyOf = (source, item) => (source instanceof Map ? item[0] : item);
const add = (source, key) => (source instanceof Map ? source.set(key, ["new"]) : source.add(key));
const changes = [
    (source, item) => source.delete(keyOf(source, item)),
    (source, item) => (source.delete(keyOf(source, item)), add(source, keyOf(source, item))),
    (source, item) => add(source, keyOf(source, item)),
    (source) => source.delete([...source.keys()][2]),
    (source) => source.clear(),
    (source) => (source.clear(), add(source, 9)),
    (source) => "abcdefghijklmnopq".split("").forEach((key) => add(source, key)),
    () => {
        throw "from the body";
    },
];
const withNext = (iterator, next) => Object.assign(iterator, { next });
const others = [
    () => [map().keys(), nothing],
    () => [map().values(), (iterator) => iterator.next()],
    () => [map().entries(), (iterator) => [...iterator]],
    () => [set().entries(), nothing],
    () => [set(), nothing],
    () => [map(), nothing],
    () => [new Map(), nothing],
    () => ["ab\u{1f600}\ud800c\udc00β\xe9", nothing],
    () => [[[1, 2], [3, 4]], nothing],
    () => [withNext(map().entries(), set().values().next), nothing],
    () => [withNext(set().values(), ""[Symbol.iterator]().next), nothing],
    () => [withNext("ab"[Symbol.iterator](), map().keys().next), nothing],
    () => [map().entries(), (iterator) => withNext(iterator, nothing)],
];

function check(name, make, surprises) {
    const hot = copyOf(textOf(name));
    heat(hot, () => [make(), nothing]);
    assertIrHas(hot, /= tell /, `the loop over ${name}`);
    for (const surprise of surprises) {
        const fn = copyOf(textOf(name));
        const usual = make();
        heat(fn, () => [usual, nothing], 600);
        print(name, outcomeOf(fn, surprise()), heat(fn, surprise, 200));
    }
}

for (const [name, make] of [["values", map], ["late", map], ["pairs", map], ["values", set]]) {
    check(name, make, [...changes.map((change) => () => [make(), change]), ...others]);
}
check("values", () => "a1b2", others);
check("keys", record, [
    ...[
        (object) => delete object.c,
        (object) => delete object.d,
        (object) => (delete object.d, (object.d = 1)),
        (object) => (object.e = 5),
        (object) => Object.defineProperty(object, "c", { enumerable: false }),
        (object) => Object.setPrototypeOf(object, { e: 1 }),
        (object) => (delete object.c, Object.setPrototypeOf(object, { c: 1 })),
        Object.freeze,
    ].map((change) => () => [record(), change]),
    ...[{ b: 1, 1: 1, 0: 1 }, { a: 1, [Symbol.iterator]: 1, "": 2 }, { __proto__: null, a: 1 }, [1, 2], "ab", null].map(
        (source) => () => [source, nothing],
    ),
    () => [Object.defineProperty(record(), "b", { enumerable: false }), nothing],
    () => [Object.create(record()), nothing],
    () => [new Proxy(record(), {}), nothing],
]);

// Iterators are made without a call of the method only while that is the builtin.
for (const make of [map, set, () => [1, 2], () => "ab"]) {
    const fn = copyOf(textOf("values"));
    const run = () => outcomeOf(fn, [make(), nothing]);
    const prototype = Object.getPrototypeOf(make());
    const iterators = Object.getPrototypeOf(make()[Symbol.iterator]());
    for (const [holder, key, value] of [
        [iterators, "next", () => ({ done: true })],
        [prototype, Symbol.iterator, Array.prototype.keys],
        [prototype, Symbol.iterator, Map.prototype.keys],
        [prototype, Symbol.iterator, Set.prototype.entries],
        [prototype, Symbol.iterator, Iterator.prototype[Symbol.iterator]],
    ]) {
        heat(fn, () => [make(), nothing], 600);
        const source = make();
        const original = holder[key];
        holder[key] = value;
        let result;
        try {
            result = fn(source, nothing);
        } catch (error) {
            result = error;
        }
        holder[key] = original;
        show("patched", result, run());
    }
}

// Long chains of each class that is freed on the short path need no deep recursion.
function* holding(value) {
    yield value;
}
for (const link of [
    (next) => new Map([[1, next]]).values(),
    (next) => new Set([next]),
    (next) => [next].values(),
    (next) => nothing.bind(next),
    (next) => holding(next),
    (next) => Promise.resolve([next]),
    (next) => new Error("", { cause: next }),
    function () {
        return arguments;
    },
]) {
    let chain = {};
    const end = new WeakRef(chain);
    for (let i = isStressed ? 200 : 20000; i > 0; i--) {
        chain = link(chain);
    }
    const wasAlive = end.deref() !== undefined;
    chain = null;
    std.gc();
    show("chain", wasAlive, end.deref());
}

assertNothingDeclined();
