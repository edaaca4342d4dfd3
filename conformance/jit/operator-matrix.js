// Each operator, alone and where its result is truncated or its operands' ranges are known, gives
// the stock engine's result for awkward numbers, whichever kind of number it was compiled for.
// flags: --tiers=baseline,optimizing --jit baseline.threshold=1 --jit optimizing.threshold=4

const OPERATORS = "+ - * / % ** & | ^ << >> >>> < <= == ===".split(" ");
const FORMS = ["a # b", "(a # b) | 0", "(a >>> 0) # (b >>> 0)", "(a & 65535) # (b & 255)", "a # 8"];
const INTS = [0, 1, -1, 7, 32, 46341, 2 ** 31 - 1, -(2 ** 31)];
const OTHERS = [-0, 0.5, -1.5, 2 ** 31, 2 ** 32 - 1, 2 ** 53 - 1, 1e21, Infinity, NaN, "3", null];
const OPERANDS = [...INTS, ...OTHERS];
const USUAL_OPERANDS = [
    [5, 3],
    [2 ** 31 - 1, 2 ** 31 - 2],
    [1.5, 2.25],
];
const WARMING_CALLS = 8;

function resultsAfter(usual, expression) {
    const fn = new Function("a", "b", `return ${expression}`);
    heat(fn, () => usual, WARMING_CALLS);
    assertTier(fn, expression);
    return OPERANDS.flatMap((a) => OPERANDS.map((b) => Reflect.apply(fn, undefined, [a, b])));
}

for (const operator of OPERATORS) {
    for (const form of FORMS) {
        const expression = form.replace("#", operator);
        for (const usual of USUAL_OPERANDS) {
            show(`${expression} after ${usual}`, resultsAfter(usual, expression));
        }
    }
}
assertNothingDeclined();
