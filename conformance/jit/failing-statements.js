// Each kind of statement that can fail, on each kind of variable, leaves what the engine leaves.
// The functions are as small as can be, so that their frames have no room to spare.
// flags: --tiers=baseline,optimizing --jit optimizing.threshold=20 --jit baseline.threshold=2

const statements = [
    ...["+", "-", "*", "%", "**", "|", ">>>", "&&", "??"].map((operator) => `X ${operator}= b;`),
    ...["X++;", "--X;", "X = X + b;", "X = -X;", "X = ~b;", "X = `${X}${b}`;", "X = X < b;"],
    ...["X = X == b;", "X = X in b;", "X = X instanceof b;", "X = X[b];", "X[b] = X;", "X = b();"],
    ...["X = new b();", "[X] = b;", "({ X } = b);", "X = [...b];", "X = { [b]: X };", "X = b.length;"],
    ...["for (X of b);", "for (X in b);", "delete X[b];", "X[b]++;", "X.y += b;"],
];
const homes = [
    (statement) => `var X = a; ${statement} return X;`,
    (statement) => `let X = a; ${statement} return X;`,
    (statement) => `${statement} return X;`.replaceAll("X", "a"),
    (statement) => `var X = a; try { ${statement} } catch { a = 0; } return a || X;`,
    (statement) => `var X = a; globalThis.peek = () => X; ${statement} return X;`,
    (statement) => `return (function () { var X = a, b = c; ${statement} return X; })();`,
];
const unconvertible = {
    [Symbol.toPrimitive]() {
        throw new RangeError("no value");
    },
};
const oddities = [Symbol("odd"), 1n, unconvertible, null];
const usualPairs = [
    [1, 2],
    ["a", "b"],
    [{}, [1]],
];

function tryOddities(source) {
    const outcomes = [];
    for (const [a, b] of usualPairs) {
        const fn = new Function("a", "b", "c", source);
        // Twice, so that the oddities meet both a guess and what replaces it.
        for (let round = 0; round < 2; round++) {
            heat(fn, () => [a, b, b], 60);
            if (round === 0) assertTier(fn, source);
            for (const odd of oddities) {
                outcomes.push(outcomeOf(fn, [a, odd, odd]), outcomeOf(fn, [odd, b, b]));
            }
        }
    }
    return outcomes;
}

for (const statement of statements) {
    for (const home of homes) {
        print(home(statement), tryOddities(home(statement)).join("; "));
    }
}
