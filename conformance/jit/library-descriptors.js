// Reading and making descriptors, listing own keys, and asking whether an object is frozen.
// flags: --tiers=none
// flags: --tiers=baseline,optimizing --stress=eager,collect

const symbol = Symbol("s");
const getter = () => 1;
const fields = [
    ["value", [1, undefined, "text"]],
    ["writable", [true, 0, "", {}, 0n, NaN]],
    ["enumerable", [true, null, "a"]],
    ["configurable", [false, 1.5]],
    ["get", [getter, undefined, null, {}, new Proxy(getter, {})]],
    ["set", [getter, undefined, 1]],
];
let seed = 1;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % limit;
for (let i = 0; i < 600; i++) {
    const parent = [{}, Object.create(null), [], new Uint8Array(1)][random(4)];
    const descriptor = Object.create(parent);
    for (const [name, values] of fields) {
        if (random(3) === 0) {
            (random(3) ? descriptor : parent)[name] = values[random(values.length)];
        }
    }
    const target = random(2) ? {} : { key: 0 };
    print(outcomeOf(() => Object.getOwnPropertyDescriptor(Object.defineProperty(target, "key", descriptor), "key")));
}

class Hidden {
    #field = 1;
    #method() {}
}
const without = (object, key) => (delete object[key], object);
const makers = [
    () => ({}),
    () => ({ a: 1, b: { c: 2 } }),
    () => ({ b: 1, 1: 1, a: 2, 0: 0, 4294967294: 3, "-1": 4 }),
    () => ({ [symbol]: 1, a: 2 }),
    () => ({ get a() { return 1; }, set b(value) {} }),
    () => without({ a: 1, b: 2, [symbol]: 3 }, symbol),
    () => without({ a: 1 }, "a"),
    () => Object.defineProperty({}, "a", { value: 1, writable: true }),
    () => Object.defineProperty({}, "a", { value: 1 }),
    () => Object.create({ a: 1 }),
    () => new Hidden(),
    () => function a() {},
    () => class { static a = 1; },
    () => [],
    () => [1],
    () => [, 1],
    () => new Array(2),
    () => Object("ab"),
    () => new Uint8Array(0),
    () => new Map([[1, 2]]),
    () => /a/g,
    () => (function () { return arguments; })(1),
];
for (const make of makers) {
    for (const fix of [(object) => object, Object.preventExtensions, Object.seal, Object.freeze]) {
        print(outcomeOf(() => {
            const object = fix(make());
            const keys = ["a", "b", "absent", "prototype", "0", 0, "-1", "4294967294", symbol, "", `${"a"}bsent2`];
            const descriptors = keys.map((key) => Reflect.getOwnPropertyDescriptor(object, key));
            return [Object.isSealed(object), Object.isFrozen(object), Reflect.ownKeys(object), descriptors];
        }));
    }
}
show("primitives", ...[1, "a", null, undefined, symbol].map(Object.isFrozen));

// A descriptor is an object like any other.
const [changed, other] = ["a", "b"].map((key) => Object.getOwnPropertyDescriptor({ a: 1, b: 2 }, key));
delete changed.writable;
changed.extra = 1;
show("changed", changed, other, Object.getOwnPropertyDescriptor({ a: 1 }, "a"));

// A site covers the own getters of the first object that it meets, and must tell others from it.
const exporting = (value) => Object.defineProperty({ other: 0 }, "a", { get: () => value, configurable: true });
const first = exporting(1);
const reads = (object) => object.a;
showSurprises("own getters", reads, () => [first], [
    () => [exporting(2)],
    () => [Object.create(first)],
    () => [Object.defineProperty(first, "a", { get: () => 3 })],
    () => [Object.assign(first, { [`added${seed++}`]: 1 })],
    () => [Object.defineProperty(first, "a", { get: undefined })],
    () => [Object.defineProperty(first, "a", { value: 4 })],
    () => [without(first, "a")],
]);
showSurprises("many getters", reads, (i) => [exporting(i)], [() => [{ a: 1 }], () => [new Proxy({}, { get: () => 5 })]]);
