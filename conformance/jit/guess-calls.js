// Code that guessed at a callee gives the interpreter's results for any other callee.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

function double(x) {
    return 2 * x;
}

function Point(x) {
    this.x = x;
}

function ReturnsObject() {
    return [1];
}

function ReturnsNumber() {
    return 1;
}

class ForgetsSuper extends Point {
    constructor() {}
}

const adder = (amount) => (x) => x + amount;
const otherCallees = fixed(
    [(x, missing) => [x, missing], 1],
    [double.bind(null, 5), 1],
    [new Proxy(double, { apply: () => "trapped" }), 1],
    [Math.sqrt, 9],
    [class {}, 1],
    [function* () {}, 1],
    [{}, 1],
    [undefined, 1],
);

showSurprises("call", (f, x) => f(x), (i) => [double, i], otherCallees);
showFailedGuesses("builtin", (f, x) => f(x) + 1, (i) => [Math.abs, -i], otherCallees);

const addOne = adder(1);
showSurprises("closure", (f, x) => f(x), (i) => [addOne, i], fixed([adder(2), 1], [adder("a"), 1]));

showSurprises(
    "construct",
    (Class, x) => {
        const made = new Class(x);
        return [made, made instanceof Point];
    },
    (i) => [Point, i],
    fixed(
        [class extends Point {}, 1],
        [ReturnsObject, 1],
        [ReturnsNumber, 1],
        [ForgetsSuper, 1],
        [Point.bind(null, 4), 1],
        [Array, 2],
        [addOne, 1],
    ),
);

const rope = "a".repeat(9000) + "b".repeat(600);
showFailedGuesses(
    "string methods",
    (text, index) => [text.charCodeAt(index), text.charAt(index), text[index], text.length],
    (i) => ["abc", i % 3],
    fixed(["abc", 3], ["abc", -1], ["αβγ", 1], [rope, 9000], [7, 0]),
);
