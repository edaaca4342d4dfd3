// A function that is called once leaves the interpreter in the middle of any kind of loop.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=osr

const numbers = Array.from({ length: HOT_ITERATIONS }, (_, i) => i);
const table = Object.fromEntries(numbers.map((i) => [`k${i}`, i]));

// Each loop runs STEP for every number.
const loops = {
    for: "for (let i = 0; i < count; i++) { STEP }",
    while: "let i = 0; while (i < count) { STEP i++; }",
    "do-while": "let i = 0; do { STEP } while (++i < count);",
    endless: "for (let i = 0; ; i++) { if (i === count) break; STEP }",
    "for-in": "for (const key in table) { const i = table[key]; STEP }",
    "for-of": "for (const i of numbers) { STEP }",
    "for-of a generator": "for (const i of (function* () { yield* numbers; })()) { STEP }",
    nested: "for (let j = 0; j < count; j += 100) for (let i = j; i < j + 100; i++) { STEP }",
    labelled: "outer: for (let i = 0; i < count; i++) for (;;) { STEP continue outer; }",
    "in try": "try { for (let i = 0; i < count; i++) { STEP } } finally { sum++; }",
    "in catch": "try { throw 1; } catch (e) { for (let i = 0; i < count; i += e) { STEP } }",
    "in finally": "try { sum++; } finally { for (let i = 0; i < count; i++) { STEP } }",
    "in switch": "switch (typeof count) { case 'number': for (const i of numbers) { STEP } }",
    "in with": "with ({ one: 1 }) for (let i = 0; i < count; i += one) { STEP }",
    capturing: "for (let i = 0; i < count; i++) { text = (() => i + sum)(); STEP }",
};

const step = "sum = (sum * 31 + i) | 0; half += 0.5; tier = currentTier();";
const prologue = "var first = currentTier(), tier, sum = 0, half = 0.25, text = 'kept';";
const state = "[first, tier, sum, half, text]";

function showEntered(label, run) {
    const entries = topTierCount("osr_entries");
    const [first, last, ...results] = run(HOT_ITERATIONS);
    show(label, ...results);
    assert(first === "interpreter" || isStressed, `"${label}" began in the interpreter`);
    assertEqual(last, topTier, `the last tier of "${label}"`);
    assert(!hasJit || topTierCount("osr_entries") > entries, `the entry of "${label}" counts`);
}

for (const [label, loop] of Object.entries(loops)) {
    const body = `${prologue} ${loop.replace("STEP", step)} return ${state};`;
    showEntered(label, new Function("count", body));
}
showEntered("in a script", (count) =>
    std.evalScript(`${prologue} for (var i = 0; i < ${count}; i++) { ${step} } ${state}`),
);
const loop = `${prologue} for (let i = 0; i < count; i++) { ${step} } return ${state};`;
const Generator = function* () {}.constructor;
const Async = (async () => {}).constructor;
showEntered("in a generator", (count) => new Generator("count", loop)(count).next().value);

runAsync(async () => {
    const outcomes = {
        "in an async function": await new Async("count", `await 0; ${loop}`)(HOT_ITERATIONS),
        "in a module": (await import("./support/module-loop.mjs")).default,
    };
    for (const [label, [, last, ...results]] of Object.entries(outcomes)) {
        show(label, ...results);
        assertEqual(last, topTier, `the last tier of "${label}"`);
    }
    assertNothingDeclined();
});
