// Runs functions of the example tier's subset on awkward operands, and prints what they give.
// With the `jit` object it also insists that the tier took them, and declined the others.

const ints = [0, 1, -1, 2, 31, 32, 33, 46341, -65536, 2147483647, -2147483648];
const operands = [...ints, -0, 0.5, NaN, Infinity, 2 ** 32, true, null, undefined, "7", 7n, [3]];
const binary = "+ - * / % ** & | ^ << >> >>> < <= > >= == != === !== && || ,".split(" ");

const taken = [
    ...binary.map((operator) => `return a ${operator} b`),
    ...["-a", "+a", "~a", "!a", "a ? 1.5 : b"].map((expression) => `return ${expression}`),
    "const old = a++; return old * 3 + --b + a",
    "var x = a, y = b; x += y; y++; x--; return x - y",
    "if (a) x = 1; let x = b; return x",
    "let sum = 0; for (let i = 0; i < 300; i++) { sum += a; if (i > 40) sum ^= b; } return sum",
    "let i = 0; do { a = b = i++; } while (i < 9); switch (a) { case 8: return b; }",
    "'use strict'; while (false);",
];
const declined = ["return [a]", "return Math.abs(a)", "return this && a", "return a + 'px'"];

/** @param {() => unknown} action */
function outcomeOf(action) {
    try {
        const result = action();
        return Object.is(result, -0) ? "-0" : String(result);
    } catch (error) {
        return String(error);
    }
}

const { jit } = /** @type {{ jit?: { tierOf(fn: unknown): string } }} */ (globalThis);
for (const body of [...taken, ...declined]) {
    const fn = new Function("a", "b", body);
    const outcomes = operands.flatMap((a) => operands.map((b) => outcomeOf(() => fn(a, b))));
    const odd = [() => fn(1), () => fn(1, 2, 3), () => Reflect.construct(fn, [0, 2])];
    console.log(body, outcomes.join(), odd.map(outcomeOf).join());
    if (jit && (jit.tierOf(fn) === "numeric") !== taken.includes(body)) {
        throw new Error(`"${body}" runs in ${jit.tierOf(fn)}`);
    }
}
