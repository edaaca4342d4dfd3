// Loops lose their bounds and overflow checks, and still give the right result at every edge.
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=deopt

const numbers = (length) => Array.from({ length }, (unused, i) => i + 1);
const counter = (name) => (hasOptimizer ? jit.stats().tiers.optimizing.counters[name] : 0);

function compiled(body, usual) {
    const subject = new Function("a", "from", "to", `let s = 0; ${body} return s;`);
    if (hasOptimizer) {
        jit.compile(subject, "baseline");
    }
    subject(...usual);
    subject(...usual);
    if (hasOptimizer) {
        jit.compile(subject, "optimizing");
    }
    return subject;
}

const plain = "for (let i = 0; i < a.length; i++) s = (s + a[i]) | 0;";
const plainCases = [
    [plain, numbers(8), "bounds_checks_hoisted"],
    [plain, Int32Array.from(numbers(8)), "bounds_checks_removed"],
    [plain.replace("a[i]", "a.charCodeAt(i)"), "abcdefgh", "bounds_checks_removed"],
];
for (const [body, list, name] of plainCases) {
    const before = counter(name);
    const subject = compiled(body, [list]);
    if (isOptimizerUndisturbed) {
        assert(counter(name) > before, `${name} has grown`);
        const loop = jit.ir(subject).split(": loop")[1];
        assertEqual(loop.match(/reason=(bounds|overflow)/g), null, `the checks in the loop over ${describe(list)}`);
    }
    show("plain", subject(list));
    assertTier(subject, "a plain loop");
}

// A guess before the loop that fails, although no access does, is not made again.
const search = compiled("for (let i = from; i < to; i++) if (a[i] === 5) return i;", [numbers(8), 0, 8]);
show("search", heat(search, () => [numbers(8), 0, 100]));
const exits = exitCount();
show("search again", heat(search, () => [numbers(8), 0, 100]));
assertTier(search, "a search that stops early");
assert(isStressed || exitCount() === exits, "the search has stopped exiting");

// The test of `s` stops each loop after a dozen iterations, wherever its limits are.
const heads = [
    "let i = from; i < to; i++",
    "let i = from; i <= to; i++",
    "let i = from; i < to; i += 3",
    "let i = from; i <= to; i = (i + 1) | 0",
    "let i = from; i !== to; i++",
    "let i = to - 1; i >= from; i--",
    "let i = to; --i >= from; ",
    "let i = from; i < a.length; i++",
];
const indices = ["i", "i + 1", "i - 1", "i % to", "i & (to - 1)"];
const MAX = 2 ** 31 - 1;
const limits = [[1, 12], [1, 13], [0, 11], [-2, 5], [5, 2], [MAX - 2, MAX], [-MAX - 1, -MAX + 2], [1, MAX]];
const holey = numbers(12);
holey.length = 14;

for (const head of heads) {
    for (const index of indices) {
        const body = `for (${head}) { s = s * 5 + (a[${index}] | 0) + 1; if (s > 1e8) return [s, i]; }`;
        for (const list of [numbers(12), Uint8Array.from(numbers(12))]) {
            const usual = [head.includes("length") && index === "i + 1" ? list.slice(0, 0) : list, 1, 6];
            const results = limits.map(([from, to]) => compiled(body, usual)(list, from, to));
            show(`${head}: ${index}`, results, compiled(body, usual)(holey, 1, 14));
        }
    }
}

const shrinking = compiled("for (let i = 0; i < to; i++) { s += a[i]; if (i === from) a.pop(); }", [numbers(9), 2, 6]);
show("shrinking", shrinking(numbers(6), 2, 6));
assertNothingDeclined();
