// Random numeric expressions, warmed on one kind of number, give the engine's results on odd ones.
// Operands are few and constants small, so that folds and ranges have something to work on.
// NUMERIC_SEED and NUMERIC_COUNT in the environment make it search further.
// flags: --tiers=baseline,optimizing --jit optimizing.threshold=20 --jit baseline.threshold=2

const SEED = Number(std.getenv("NUMERIC_SEED") ?? 1);
const FUNCTION_COUNT = Number(std.getenv("NUMERIC_COUNT") ?? 3000);
const SURPRISES_PER_FUNCTION = 3;
const MOST_WARMING_ROUNDS = 20;

let randomState = SEED;

function randomBelow(limit) {
    randomState = (Math.imul(randomState, 1664525) + 1013904223) >>> 0;
    return Math.floor((randomState / 2 ** 32) * limit);
}

function pick(choices) {
    return choices[randomBelow(choices.length)];
}

const constants = [
    ...["0", "0", "1", "1", "2", "3", "8", "31", "32", "255", "65536", "(-1)", "(-2)", "(-0)"],
    ...["0.5", "2147483647", "(-2147483648)", "4294967295"],
];
const arithmetic = ["+", "-", "*", "*", "/", "%"];
const bitwise = ["&", "|", "^", "<<", ">>", ">>>"];
const comparisons = ["<", "<=", ">", ">=", "===", "!=="];
const functionsOfOne = ["abs", "floor", "ceil", "round", "trunc", "sign", "sqrt", "fround"];
const forms = [
    (next) => `(${next()} ${pick(arithmetic)} ${next()})`,
    (next) => `(${next()} ${pick(arithmetic)} ${next()})`,
    (next) => `(${next()} ${pick(arithmetic)} ${pick(constants)})`,
    (next) => `(${next()} ${pick(bitwise)} ${next()})`,
    (next) => `(${next()} ${pick(bitwise)} ${pick(constants)})`,
    (next) => `(${next()} ${pick(["|", ">>>"])} 0)`,
    (next) => `(${pick(["-", "~", "+"])}${next()})`,
    (next) => `(${next()} ${pick(comparisons)} ${next()} ? ${next()} : ${next()})`,
    (next) => `(${next()} ${pick(["&&", "||", "**"])} ${next()})`,
    (next) => `Math.${pick(functionsOfOne)}(${next()})`,
    (next) => `Math.${pick(["min", "max", "imul"])}(${next()}, ${next()})`,
];
const endings = [
    (value) => value,
    (value) => value,
    (value) => `${value} | 0`,
    (value) => `${value} ${pick(comparisons)} ${pick(constants)}`,
];

function expression(depth) {
    if (depth === 0) return randomBelow(6) ? pick(["a", "b"]) : pick(constants);
    return pick(forms)(() => expression(randomBelow(depth)));
}

const usualPairs = [
    [6, 3],
    [4, 2],
    [1, 1],
    [-6, 3],
    [1.5, 2],
    [2147483647, 65537],
];
const oddities = [
    ...[0, -0, 1, -1, -7, 32, 0.5, -0.5, -1.5, NaN, Infinity, -Infinity],
    ...[2147483647, -2147483648, 2147483648, 4294967295, 2 ** 53],
];

// The first exit discards the code, so each surprise needs a function of its own.
function warmFunction(source, usual) {
    const fn = new Function("a", "b", source);
    // Some first guesses fail even on the usual numbers.
    for (let round = 0; round < MOST_WARMING_ROUNDS; round++) {
        heat(fn, () => usual, 30);
        if (!hasJit || jit.tierOf(fn) === topTier) break;
    }
    assertTier(fn, source);
    return fn;
}

function trySurprise(source, usual) {
    const fn = warmFunction(source, usual);
    const odd = usual.map((value) => (randomBelow(4) ? pick(oddities) : value));
    const surprised = outcomeOf(fn, odd);
    const accustomed = heat(fn, () => odd, 40);
    return `${describe(odd)} ${surprised} ${accustomed} ${outcomeOf(fn, usual)}`;
}

// Each has a result that is an int only as long as a check says so.
const checkedInts = ["(a / b)", "(a >>> b)", "(a * b)", "(a + b)", "(a % b)", "(-a)"];
const foldedUses = [
    ...["X >= 0", "X <= 2147483647", "X === X", "X * 0", "X % 1", "(X - X) | 0"],
    ...["Math.abs(X) >>> 31", "Math.max(X, 2147483647)"],
];
const breakingPairs = [
    [1, 2],
    [0, 0],
    [-1, 0],
    [2147483647, 2147483647],
];

for (const value of checkedInts) {
    for (const use of foldedUses) {
        const source = `return ${use.replaceAll("X", value)};`;
        const outcomes = breakingPairs.map((pair) => outcomeOf(warmFunction(source, [6, 3]), pair));
        print(source, outcomes.join("; "));
    }
}

for (let i = 0; i < FUNCTION_COUNT; i++) {
    const source = `return ${pick(endings)(expression(1 + randomBelow(4)))};`;
    const usual = pick(usualPairs);
    const outcomes = Array.from({ length: SURPRISES_PER_FUNCTION }, () =>
        trySurprise(source, usual),
    );
    print(source, describe(usual), outcomes.join("; "));
}
