// The shortcuts for listing keys, naming classes, making and searching arrays, and writing
// fractions agree with the engine.
// flags: --tiers=baseline,optimizing

const withoutFirst = { a: 1, b: 2, c: 3 };
delete withoutFirst.a;
class Tagged {
    #hidden = 1;
    shown = this.#hidden;
    get [Symbol.toStringTag]() {
        return "Tagged";
    }
}
const values = [
    ...[undefined, null, 1, 1.5, "text", true, 1n, Symbol("s"), {}, [], [1, , 3], /x/, new Date(0)],
    ...[() => {}, Math.abs, Math, new Tagged(), withoutFirst, Object.create(null), new Proxy([], {})],
    { b: 1, 2: 2, 1: 1, 4000000000: 3, [Symbol("s")]: 4 },
    Object.defineProperties({ a: 1 }, { hidden: { value: 1 }, got: { get: () => 1, enumerable: true } }),
    Object.create(new Proxy({}, { get: () => "Proxied" })),
];

function inspect(value) {
    const holds = (key) => Object.prototype.hasOwnProperty.call(value ?? {}, key);
    return [
        Object.prototype.toString.call(value) + "!",
        Object.keys(value ?? {}),
        Object.getOwnPropertyNames(value ?? {}).length,
        [0, 1, 3, -1, "length", "a"].map(holds),
        [values.indexOf(value), values.indexOf(value, 10), values.includes(value, -5), values.indexOf({})],
        typeof value,
    ];
}

heat(inspect, (i) => [values[i % values.length]]);
assertTier(inspect);
values.forEach((value) => print(outcomeOf(inspect, [value])));
String.prototype[Symbol.toStringTag] = "Text";
Object.prototype[Symbol.toStringTag] = "Anything";
values.forEach((value) => print(inspect(value)[0]));

class List extends Array {}
const Other = Object.assign(function () {}, { prototype: List.prototype });
for (const array of [Array(), new Array(2), Array(1, 2), new List(), Reflect.construct(Array, [], Other)]) {
    show("array", array.length, array instanceof List, Object.keys(array));
}

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
for (let exponent = -20; exponent <= 54; exponent++) {
    const power = 2 ** exponent;
    const numbers = [power, power * (1 + 2 ** -52), power * (1 - 2 ** -53), -power - 0.5];
    for (let digits = 1; digits <= 17; digits++) {
        numbers.push(Number((power * (1 + random())).toPrecision(digits)));
    }
    print(numbers.join(" "), 10 ** (exponent % 16) * (1 - 2 ** -53));
}
