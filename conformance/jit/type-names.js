// Tests of what `typeof` gave, and strict equality with a value of one known type, look at tags. They
// give the interpreter's answers for values of every type, however those are stored.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing --jit verify=on
// flags: --tiers=baseline,optimizing --stress=deopt

const SYMBOL = Symbol("known");
const OBJECT = {};
const FUNCTION = () => {};
const PROXY = new Proxy(FUNCTION, {});
const LONG_TEXT = "ab".repeat(9000);
const revocable = Proxy.revocable(FUNCTION, {});
revocable.revoke();

const values = [
    ...[0, -0, 1, Math.fround(0.5) * 2, 1.5, NaN, 1n, 2n ** 70n, true, false, null, undefined],
    ...["", "1", "ab", ["a", "b"].join(""), "\u0101ab".slice(1), "string", LONG_TEXT],
    "ab".repeat(4500) + "ab".repeat(4500),
    ...[SYMBOL, Symbol("other"), OBJECT, {}, [], new Date(0), new String("ab"), new Proxy({}, {})],
    ...[FUNCTION, FUNCTION.bind(null), class {}, function* () {}, Math.abs, PROXY, revocable.proxy],
];
const usual = (i) => [values[i % values.length], i % 2];

// The body gives a list of bools, which are shown as digits for each value.
function showAnswers(label, body) {
    const subject = new Function("x", "bit", body);
    heat(subject, usual);
    assertTier(subject, label);
    const exits = exitCount();
    const answers = values.map((x) => Reflect.apply(subject, null, [x, 1]).map(Number).join(""));
    assert(isStressed || exitCount() === exits, `${label} stays in its code`);
    print(`${label}: ${answers.join(" ")}`);
}

// Each test is made both for its value and to branch on.
const listOf = (tests) => `[${tests.flatMap((test) => [test, `${test} ? 1 : 0`])}]`;

const names = ["undefined", "object", "function", "string", "number", "boolean", "symbol", "bigint"];
const forEachName = (test) => listOf([...names, "strinG", ""].map((name) => test(`"${name}"`)));
for (const operator of ["==", "!=", "===", "!=="]) {
    const tests = forEachName((name) => `${name} ${operator} typeof x`);
    showAnswers(`name ${operator} typeof`, `return ${tests};`);
}

const testsOfKept = forEachName((name) => `t === ${name}`);
showAnswers("kept", `const t = typeof x; return ${testsOfKept};`);
showAnswers("kept, on the right", `const t = typeof x; return ${forEachName((n) => `${n} != t`)};`);
showAnswers("operand replaced", `const t = typeof x; x = bit; return ${testsOfKept};`);
showAnswers("one of two", `const t = bit ? typeof x : typeof bit; return ${testsOfKept};`);
showAnswers("at a join", `return ${forEachName((n) => `${n} == (bit ? "number" : typeof x)`)};`);
showAnswers(
    "captured",
    `const t = typeof x; (() => (x = "text"))(); return ${testsOfKept};`,
);
showAnswers(
    "from the iteration before",
    `let t = typeof x, answers;
    for (let i = 0; i <= bit; i++) { answers = ${testsOfKept}; t = typeof x; x = i; }
    return answers;`,
);
showAnswers("no name", `const t = typeof x; return ${listOf(["t == 0", "null == t", "t === x"])};`);
for (const operand of ["OBJECT", "FUNCTION", "PROXY", "{ x }", "(() => x)", "(bit / 2)", "missing"]) {
    showAnswers(operand, `return ${forEachName((name) => `${name} === typeof ${operand}`)};`);
}

const knownOperands = [
    ...["null", "undefined", "1", "0", "(bit | 0)", "true", "(bit > 0)", "SYMBOL", "OBJECT"],
    ...['"ab"', '""', '"\\u0101"', "LONG_TEXT", "(bit ? 'ab' : '1')", "(typeof bit)"],
    ...["(bit ? OBJECT : FUNCTION)", "(bit ? null : undefined)"],
];
for (const known of knownOperands) {
    const tests = [`x === ${known}`, `${known} === x`, `${known} !== x`];
    showAnswers(`equal to ${known}`, `return ${listOf(tests)};`);
}
showAnswers("loosely nullish", `return ${listOf(["null == x", "undefined != x", "null == void x"])};`);

// The name is not asked for, and no text is compared.
const isText = (x) => "string" == typeof x;
function isPrimitive(x) {
    const type = typeof x;
    if (type === "number") return 1;
    return 0;
}
const isNull = (x) => null === x;
for (const fn of [isText, isPrimitive, isNull]) {
    show(fn.name, heat(fn, usual));
    assertIrHas(fn, /has_type/, fn.name);
    assert(!isOptimizerUndisturbed || !/strict_equal/.test(jit.ir(fn)), `${fn.name} tests a tag`);
}

// The operand is freed when the interpreter would free it, though its name is tested later.
function freesOperand(holder) {
    const type = typeof holder.take();
    const isFreed = holder.isFreed();
    return [isFreed, type === "string", type === "object", null === holder.take(), holder.isFreed()];
}
const holder = {
    take() {
        const made = {};
        this.weak = new WeakRef(made);
        return made;
    },
    isFreed() {
        return !this.weak.deref();
    },
};
show("freed", heat(freesOperand, () => [holder]));
assertTier(freesOperand);
assertNothingDeclined();
