// Arithmetic that is cut to 32 bits may wrap early only where that cannot change the result.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const MAX = 2 ** 31 - 1;
const MIN = -MAX - 1;
const ints = (i) => [i + 1, 3];
const extremes = fixed([MAX, MAX], [MIN, -1], [5, 0], [0.75, 0.75], [2 ** 53, 3], ["1", "2"]);

const forms = [
    (a, b) => (a + b) | 0,
    (a, b) => (a - b) >>> 0,
    // The product is rounded to 53 bits before it is cut.
    (a, b) => (a * b) | 0,
    (a, b) => (a / b) | 0,
    (a, b) => a % b | 0,
    (a, b) => ((a >>> 0) + (b >>> 0)) / 2,
    (a, b) => a >>> 0 < b >>> 0,
    (a, b) => (a >>> 0) % (b >>> 0) | 0,
    // One use wants the whole sum.
    (a, b) => {
        const sum = a + b;
        return [sum | 0, sum];
    },
    // Only an exit does.
    (a, b) => {
        const sum = a + b;
        const cut = sum | 0;
        return b === 3 ? cut : sum;
    },
];
for (const [index, form] of forms.entries()) {
    showSurprises(`form ${index}`, form, ints, extremes);
}

const wrap = (a, b) => (a + b) | 0;
const exits = showSurprises("wrap", wrap, (i) => [MAX, i], fixed([MIN, MIN], [1, 2]));
assert(exits === 0 || isStressed, "a sum that is cut may overflow without an exit");
