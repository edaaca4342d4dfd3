// Code that guessed at ints or doubles gives the interpreter's results for any other operand.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const MAX = 2 ** 31 - 1;
const MIN = -MAX - 1;
const notNumbers = fixed(["1", 2], [undefined, 1], [1n, 2n], [{ valueOf: () => 3 }, null]);
const ints = (i) => [i + 1, 3];
const doubles = (i) => [i + 0.5, 1.25];

showFailedGuesses("add", (a, b) => a + b, ints, [...fixed([MAX, 1], [0.5, 1]), ...notNumbers]);
showFailedGuesses("subtract", (a, b) => a - b, ints, fixed([MIN, 1], [0, MIN], [-0, 0]));
showFailedGuesses("multiply", (a, b) => a * b, ints, fixed([65536, 65536], [0, -1], [-1, 0]));
showFailedGuesses("negate", (a) => -a, ints, fixed([0], [MIN], ["x"]));
showFailedGuesses("count", (a, b) => [++a, b--, b], ints, fixed([MAX, 0], [0, MIN], ["1", "1"]));
showFailedGuesses("remainder", (a, b) => a % b, ints, fixed([-3, 3], [1, 0], [MIN, -1], [-7, 4]));
showFailedGuesses("unsigned", (a, b) => a >>> b, ints, fixed([-1, 0], [-1, 32], [1n, 1]));
showFailedGuesses("bits", (a, b) => [a & b, a << b, a >> b, ~a], ints, [
    ...fixed([2 ** 32 + 5, 33], [1e21, -1], [NaN, -1.5]),
    ...notNumbers,
]);
showFailedGuesses("compare", (a, b) => [a < b, a >= b, a == b, a === b], ints, [
    ...fixed([NaN, NaN], [0, -0], ["10", "9"]),
    ...notNumbers,
]);
showSurprises(
    "divide exactly",
    (a, b) => a / b,
    (i) => [6 * i, 3],
    fixed([1, 3], [1, 0], [0, -1], [MIN, -1], [0, 0]),
);
showFailedGuesses("doubles", (a, b) => [a * b - a / b, a % b, -a, a <= b, !a], doubles, [
    ...fixed([2, 3], [NaN, 1], [-0, Infinity], [Number.MAX_VALUE, Number.MIN_VALUE]),
    ...notNumbers,
]);
showSurprises(
    "Math on ints",
    (a, b) => [Math.abs(a), Math.min(a, b), Math.max(a, b), Math.imul(a, b), Math.pow(a, b)],
    ints,
    fixed([MIN, 2], [0, -0], [NaN, 0], ["2", true]),
);
showSurprises(
    "Math on doubles",
    (a) => [Math.floor(a), Math.ceil(a), Math.round(a), Math.sqrt(a), Math.fround(a)],
    doubles,
    fixed([-0.5], [-0], [MAX + 0.5], [NaN], [1e300]),
);
showFailedGuesses(
    "accumulate",
    (start, step) => {
        let sum = start;
        for (let i = 0; i < 5; i++) {
            sum += step;
        }
        return sum;
    },
    ints,
    fixed([MAX - 2, 1], [0, 0.1], ["", 1]),
);
