// Code that guessed at an object's shape gives the interpreter's results for any other object.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const point = (i) => [{ x: i, y: 2 }];
const otherPoints = [
    () => [{ y: 1, x: 2 }],
    () => [{ x: "a", y: 0.5 }],
    () => [{ y: 1 }],
    () => [Object.create({ x: 5, y: 6 })],
    () => [Object.freeze({ x: 1, y: 2 })],
    () => [Object.preventExtensions({ x: 1, y: 2 })],
    () => [Object.defineProperty({ x: 1, y: 2 }, "x", { get: () => 9 })],
    () => [new Proxy({ x: 1, y: 2 }, { get: (_, key) => key })],
    ...fixed(["text"], [null]),
];

showFailedGuesses("load", (p) => p.x + p.y, point, otherPoints);
showFailedGuesses(
    "strict store and add",
    (p) => {
        "use strict";
        p.x = 7;
        p.z = 8;
        return [p.x, p.y, p.z];
    },
    point,
    otherPoints,
);
showFailedGuesses(
    "a call between two loads",
    (p, between) => {
        const first = p.y;
        Reflect.apply(between, null, [p]);
        return [first, p.y];
    },
    (i) => [...point(i), Object],
    [
        () => [...point(1), (p) => (p.y = "stored")],
        () => [...point(1), (p) => delete p.y],
        () => [...point(1), (p) => Object.assign(p, [..."growing the properties"])],
    ],
);
showSurprises(
    "aliases",
    (p, q) => {
        p.x = 1;
        q.x = 2;
        return p.x;
    },
    (i) => [...point(i), ...point(i)],
    [() => Array(2).fill(point(0)[0])],
);
