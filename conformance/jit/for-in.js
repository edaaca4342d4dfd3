// for-in goes through a list of keys that is kept with the shape, and what it tells of an object's
// properties holds whatever the loop's body does.
// flags:
// flags: --tiers=baseline --stress=eager
// flags: --stress=eager --jit verify=on
// flags: --stress=deopt
// flags: --jit optimizing.escape-analysis=off

const record = (i) => ({ a: i, b: "two", c: 3.5 });
const anyRecord = (i) => ({ [`k${i % 12}`]: 1, z: 2 });

function entries(object) {
    let text = "";
    for (const key in object) text += `${key}=${String(object[key])} `;
    return text;
}

function countOwn(object, other) {
    let count = 0;
    for (const key in object) {
        if (Object.prototype.hasOwnProperty.call(object, key)) count += 1;
        if (Object.hasOwn(other, key)) count += 10;
        if (object[key] === other[key]) count += 100;
    }
    return count;
}

function countShared(object, other) {
    let count = 0;
    for (const key in object) count += key in other;
    return count;
}

function countTruthy(object) {
    let count = 0;
    for (const key in object) {
        if (Object.hasOwn(object, key) && key in object && object[key]) count += key.length;
    }
    return count;
}

// However many shapes a loop meets, it allocates nothing and looks up no key.
{
    show("truthy", heat(countTruthy, (i) => [i % 9 ? anyRecord(i) : undefined]));
    assertTier(countTruthy);
    if (isOptimizerUndisturbed && !execArgv.some((argument) => argument.endsWith("=off"))) {
        assertAllocatesNothing(countTruthy, "for-in");
        assert(!/= ask /.test(jit.ir(countTruthy)), "no key is looked up");
        assert(topTierCount("counters").keys_indexed > 0, "keys were indexed");
    }
}

const altered = (change) => () => {
    const object = record(1);
    change(object);
    return object;
};
const hidden = { value: 0, enumerable: false };
const sources = [
    () => null,
    () => undefined,
    () => 5,
    () => "text",
    () => ({}),
    () => [1, , 3],
    () => new Uint8Array(2),
    () => ({ b: 1, 2: 2, a: 3, 1: 4 }),
    () => ({ b: 1, 4294967294: 2, 4294967295: 3, "": 4, "-1": 5 }),
    () => ({ a: 1, [Symbol.iterator]: 2 }),
    () => ({ [Symbol.iterator]: 2, a: 1 }),
    () => ({ a: 1, get b() { return this.a + 1; } }),
    () => ({ __proto__: null, a: 1 }),
    () => ({ __proto__: record(2), c: 1, d: 2 }),
    () => ({ __proto__: [7], c: 1 }),
    () => ({ __proto__: { 1: 1 }, c: 1 }),
    () => Object.create(record(2), { b: hidden }),
    () => Object.create(Object.create(record(2), { a: hidden })),
    () => Object.assign(function named() {}, record(1)),
    () => Object.assign(new Map(), record(1)),
    () => Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`p${i}`, i % 2])),
    () => new Proxy(record(1), {}),
    () => new (class { #secret = 1; a = 2; method() {} })(),
    altered((object) => delete object.a),
    altered((object) => Object.freeze(object)),
    altered((object) => Object.defineProperty(object, "a", hidden)),
    altered((object) => Object.defineProperty(object, "d", hidden)),
];
showFailedGuesses("entries", entries, (i) => [record(i)], sources.map((make) => () => [make()]));
for (const fn of [countOwn, countShared]) {
    heat(fn, (i) => [record(i), i % 2 ? record(1) : { c: 3.5, a: 0 }]);
    print(sources.map((make) => outcomeOf(fn, [make(), record(1)])).join());
    print(sources.map((make) => outcomeOf(fn, [record(1), make()])).join());
    print(sources.map((make) => heat(fn, () => [make(), make()], 100)).join());
}

// The body changes the object, between a step and the use of its key or after that.
function visit(object, change) {
    let text = "";
    for (const key in object) {
        text += `${key}:${object[key]}`;
        change(object, key);
        text += `>${object[key]}/${Object.hasOwn(object, key)}/${key in object} `;
    }
    return text;
}

const leave = () => {};
const trapping = new Proxy({}, { has: (_, key) => key === "b" || key.missing.member });
const changes = [
    (object, key) => (object[key] = "assigned"),
    (object) => (object.c = object.a = "named"),
    (object, key) => delete object[key],
    (object) => delete object.b,
    (object) => delete object.b && delete object.c,
    (object) => delete object.b && (object.b = "again"),
    (object, key) => (object[`${key}x`] = "added"),
    (object) => Object.defineProperty(object, "b", hidden),
    (object) => Object.defineProperty(object, "b", { get: () => "got" }),
    (object) => Object.freeze(object),
    (object) => Object.setPrototypeOf(object, { b: "inherited" }) && delete object.b,
    (object) => Object.setPrototypeOf(object, trapping) && delete object.b && delete object.c,
    (object) => entries({ __proto__: object }),
    () => std.gc(),
];
showFailedGuesses(
    "changes",
    visit,
    (i) => [record(i), leave],
    changes.slice(0, -1).map((change) => () => [record(1), change]),
);
heat(visit, (i) => [record(i), leave]);
for (const change of changes) {
    print(outcomeOf(visit, [record(1), change]), outcomeOf(visit, [Object.create(record(1)), change]));
}

// A store by name is seen by the next load by index, and a loaded value outlives its property.
function swap(object) {
    let count = 0;
    for (const key in object) {
        const before = object[key];
        object.b = { inner: count };
        count += before.inner + (object[key] === before ? 10 : 100);
    }
    return count;
}
show("swap", heat(swap, () => [{ a: { inner: 1 }, b: { inner: 2 } }]));

// A key outlives its loop, and serves for other objects and in inner loops.
function lastAndPairs(one, other) {
    let text = "";
    let key;
    for (key in one) {
        for (const inner in other) {
            if (inner === key) continue;
            text += other[key] + one[inner];
        }
        if (key === "b") break;
    }
    return text + one[key] + other[key];
}
show("nested", heat(lastAndPairs, (i) => [record(i), i % 2 ? record(0) : { c: "x", b: "y" }]));

function* keysOf(object) {
    for (const key in object) yield key + object[key];
}
show("suspended", heat((object) => [...keysOf(object)], (i) => [record(i)]));

// A kept list goes when the keys of a prototype change.
{
    class Base {}
    class Point extends Base {
        x = 1;
    }
    const list = copyOf(entries);
    const steps = [
        () => (Base.prototype.added = 1),
        () => Object.defineProperty(Point.prototype, "added", { ...hidden, configurable: true }),
        () => delete Point.prototype.added,
        () => Object.defineProperty(Base.prototype, "added", { enumerable: false }),
        () => Object.defineProperty(Base.prototype, "constructor", { value: 2, enumerable: true }),
        () => Object.setPrototypeOf(Base.prototype, { far: 3 }),
        () => (Object.prototype.everywhere = 4),
        () => (Base.prototype[0] = 5),
        () => delete Object.prototype.everywhere,
    ];
    for (const step of steps) {
        heat(list, () => [new Point()]);
        step();
        print(list(new Point()));
    }
}

// The loop keeps its object alive, and no longer. A kept list lets go at a collection.
function drain(holder, reference) {
    let alive = 0;
    for (const key in holder.object) {
        holder.object = null;
        alive += reference.deref() !== undefined;
        if (key === "b") break;
    }
    return [alive, reference.deref() === undefined];
}
show(
    "lifetime",
    heat(drain, (i) => {
        const holder = { object: record(i) };
        return [holder, new WeakRef(holder.object)];
    }),
);
{
    let prototype = {};
    const reference = new WeakRef(prototype);
    heat(entries, () => [Object.create(prototype)]);
    prototype = null;
    std.gc();
    print("prototype collected", reference.deref() === undefined);
}
assertNothingDeclined();
