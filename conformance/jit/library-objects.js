// Spread, rest, Object.assign, entries, values, freeze and seal, with unusual sources and targets.

const symbol = Symbol("s");
const log = [];
class Secret {
    #kept = 1;
    a = 2;
    bump() {
        return ++this.#kept;
    }
}
const without = (object, key) => (delete object[key], object);
const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`p${i}`, i]));
const makers = {
    plain: () => ({ a: 1, b: "x", c: [1] }),
    other: () => ({ c: 5, d: 6 }),
    empty: () => ({}),
    indexed: () => ({ b: 1, 4294967294: 2, 1: 3, "-1": 4, a: 5 }),
    largeIndex: () => ({ b: 1, 4294967294: 2 }),
    symbolic: () => ({ [symbol]: 1, a: 2 }),
    hidden: () => Object.defineProperty({ b: 1 }, "a", { value: 2 }),
    getter: () => ({
        get a() {
            delete this.b;
            return log.push("get");
        },
        b: 2,
    }),
    deleted: () => without({ a: 1, b: 2, c: 3 }, "b"),
    secret: () => new Secret(),
    frozen: () => Object.freeze({ a: 0 }),
    closed: () => Object.preventExtensions({ a: 0 }),
    heirOfSetter: () => Object.create(Object.defineProperty({}, "b", { set: (v) => log.push(v) })),
    heirOfFrozen: () => Object.create(Object.freeze({ b: 0 })),
    heirOfProxy: () => Object.create(new Proxy({}, { set: (_, key) => log.push(key) })),
    orphan: () => Object.assign(Object.create(null), { a: 1 }),
    namesPrototype: () => JSON.parse('{"__proto__": {"x": 1}, "a": 1}'),
    proxy: () => new Proxy({ a: 1 }, { get: (_, key) => log.push(String(key)) }),
    array: () => [1, 2],
    large: () => many(64),
    larger: () => many(65),
};
function layoutOf(object) {
    return Reflect.ownKeys(object).map((key) => {
        const { value, writable, enumerable, configurable } =
            Object.getOwnPropertyDescriptor(object, key);
        return `${String(key)}=${value}/${+writable}${+enumerable}${+configurable}`;
    });
}

// Results are kept, so that the second round finds their shapes.
const kept = [];
function showResult(label, make) {
    const outcome = outcomeOf(() => {
        kept.push(make());
        return [layoutOf(kept.at(-1)).join(), Object.isExtensible(kept.at(-1)), "x" in kept.at(-1)];
    });
    print(label, outcome, log.splice(0));
}
for (let round = 0; round < 2; round++) {
    for (const [name, make] of Object.entries(makers)) {
        showResult(`spread ${name}`, () => ({ c: 0, ...make(), z: 1, ...makers.other() }));
        showResult(`rest ${name}`, () => (({ b, ...rest }) => Object.assign(rest, { z: b }))(make()));
        showResult(`assign from ${name}`, () => Object.assign({ b: 0 }, make()));
        showResult(`assign to ${name}`, () => Object.assign(make(), makers.plain(), many(64)));
        showResult(`entries ${name}`, () => Object.entries(make()));
        showResult(`values ${name}`, () => Object.values(make()));
        showResult(`freeze ${name}`, () => Object.freeze(make()));
        showResult(`seal ${name}`, () => Object.seal(make()));
    }
}
const itself = makers.plain();
show("to itself", Object.assign(itself, itself));
show("private field of a frozen object", Object.freeze(new Secret()).bump());

// Frozen objects share shapes, which must not let a cached store or add reach one.
function store(object) {
    "use strict";
    object.a = 5;
    object.added = 6;
    return object;
}
showSurprises("store", store, () => [{ a: 1 }], [
    () => [Object.freeze({ a: 1 })],
    () => [Object.seal({ a: 1 })],
    () => [Object.freeze({})],
]);
const [first, second] = [Object.seal({ a: 1 }), Object.seal({ a: 1 })];
Object.defineProperty(first, "a", { writable: false });
show("siblings", layoutOf(first), layoutOf(second));

// Compiled code may take a property of a prototype for a constant.
const base = { level: 1 };
const heir = Object.create(base);
const readLevel = () => heir.level;
show("before", heat(readLevel));
Object.assign(base, { level: 2 });
show("after", readLevel());
