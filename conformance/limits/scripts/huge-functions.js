// Makes functions of any size, in the forms that tempt a compiler into quadratic work.

const repeat = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");
const declare = (count) => repeat(count, (i) => `var v${i} = x + ${i};`);
const sumOf = (count) => repeat(count, (i) => `x = (x + v${i}) | 0;`);

const bodies = {
    statements: (count) => repeat(count, (i) => `x = (x * 3 + ${i % 100}) | 0;`),
    branches: (count) => repeat(count, (i) => `if (x & ${1 << i % 8}) x ^= ${i % 100};`),
    calls: (count) => repeat(count, () => "x = ~Math.abs(x);"),
    locals: (count) => declare(count) + sumOf(count),
    localsAcrossBranches: (count) =>
        declare(count) + repeat(count, (i) => `if (x & ${1 << i % 8}) v${i}++;`) + sumOf(count),
    localsInLoop: (count) =>
        `${declare(count)} for (var i = 0; i < 2; i++) { ${repeat(count, (i) => `v${i}++;`)} }
        ${sumOf(count)}`,
};

let subject;
let expected;

globalThis.prepare = (form, count) => {
    subject = new Function("x", `${bodies[form](count)} return x;`);
    expected = subject(1);
};

// Returns why the tier declines, or nothing.
globalThis.compile = () => {
    try {
        jit.compile(subject, globalThis.topTier);
        return "";
    } catch (error) {
        return error.message;
    }
};

globalThis.isStillRight = () => subject(1) === expected;
