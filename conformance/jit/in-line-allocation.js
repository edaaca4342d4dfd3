// Literals, closures, their cells and short strings that either tier makes in line.
// flags:
// flags: --tiers=baseline
// flags: --tiers=baseline --stress=eager,collect
// flags: --stress=deopt

// A build with sanitizers takes each block from malloc.
const hasFreeLists = !std.getenv("HAS_NO_FREE_LISTS");

function literals(a, b) {
    return [{}, { a, b }, [], [a], [a, b, "c", 4.5], [a, b, 3, 4, 5], { a, ...b, z: [b] }];
}
show("literals", heat(literals, (i) => [`a${i}`, i % 7 ? { i } : { i, j: 1, k: 2, l: 3, m: 4 }]));
assertTier(literals);
if (hasBaseline && hasFreeLists) {
    assert(jit.stats().tiers.baseline.counters.allocations_inlined >= 7, "literals are made in line");
}

function closures(parameter) {
    let own = `own ${parameter}`;
    const made = [];
    for (let i = 0; i < 3; i++) {
        const named = function () {
            return [i, own, parameter];
        };
        made.push(named, (x, y) => (own += i + x + y), () => () => own);
    }
    made.push(function declared() {}, { method() {} }.method, async () => own, function* () {});
    parameter = "assigned";
    return made;
}
{
    let made;
    heat(() => (made = closures(7)));
    show("calls", made[1](1, 2), made[0](), made[4](3, 4), made[5]()(), made[6]());
    show(
        "functions",
        made.map((f) => [f.name, f.length, Reflect.ownKeys(f).join(), typeof f.prototype]),
    );
    show("constructed", new made[0]().length, outcomeOf(() => new made[1]()));
}

// A literal's methods share the cells of variables that live in the frame.
function sharesTwo(start) {
    let count = start;
    let label = `at ${start}`;
    const methods = {
        add: (step) => (count += step),
        rename: (text) => (label = text + count),
        read: () => [count, label],
    };
    globalThis.escaped = methods;
    methods.add(2);
    count *= 3;
    methods.rename("now ");
    return [methods.read(), count, label];
}
showFailedGuesses("two shared cells", sharesTwo, (i) => [i], fixed([0.5], ["text"], [2 ** 30]));
heat(sharesTwo, (i) => [i]);
if (isOptimizerUndisturbed) {
    assertEqual(jit.ir(sharesTwo).match(/= create .*types=cell/g).length, 2, "the cells opened");
}

// More cells than the compiler remembers for one literal.
function sharesTen(start) {
    let [a, b, c, d, e, f, g, h] = [start, 1, 2, 3, 4, 5, 6, 7];
    let [i, j] = ["eight", `nine ${start}`];
    const methods = {
        first: () => [a, b, c, d, e],
        second: () => [f, g, h, i, j],
        write: () => ((a += h), (i += a), (j += i)),
        last: () => [j, i, h, a],
    };
    globalThis.escaped = methods;
    methods.write();
    h = a + 1;
    return [Object.values(methods).map((method) => method()), a, i, j];
}
showFailedGuesses("ten shared cells", sharesTen, (i) => [i], fixed([0.5], ["text"]));

// Each turn has a cell of its own beside the common one, and either branch may open them.
function sharesInLoop(steps) {
    let total = 0;
    const made = [];
    for (let turn = 0; turn < steps.length; turn++) {
        let own = turn;
        if (turn % 2) made.push({ add: () => (total += own++), read: () => [own, total, turn] });
        own += steps[turn];
        made.push({ add: () => (own += ++total), read: () => [turn, total, own] });
        total += own;
    }
    return made.map((methods) => [methods.add(), methods.read()]);
}
showFailedGuesses(
    "shared cells in a loop",
    sharesInLoop,
    (i) => [[i, 1, 2]],
    fixed([[1, 0.5, 2]], [[1, 2, "text"]]),
);

// A coroutine's cells keep it alive, so they are left to the host.
function* counter(start) {
    for (;;) yield () => start++;
}
show("coroutine", heat((i) => counter(i).next().value(), (i) => [i]));

// Every pair of lengths on either side of the limits, with other kinds of string among them.
const pieces = Array.from({ length: 19 }, (_, length) => "abcdefghijklmnopqrs".slice(0, length));
pieces.push("\u00e9\u00ff", "\u0100", "x".repeat(5000).slice(100, 105), Object.keys({ name: 1 })[0]);
const join = (left, right) => left + right;
const prefix = (text) => "<p>" + text;
const suffix = (text) => text + "fifteen letters";
const twice = (text) => text + text;
heat(join, (i) => [pieces[i % 16], pieces[i % 13]]);
for (const fn of [prefix, suffix, twice]) {
    heat(fn, (i) => [pieces[i % 16]]);
    assertTier(fn);
    if (hasFreeLists) assertIrHas(fn, /= generic .*joins/, fn.name);
    show(fn.name, [...pieces, 5, null, { toString: () => "object" }].map((text) => fn(text)));
}
{
    const sums = pieces.flatMap((left) => pieces.map((right) => join(left, right)));
    const expected = pieces.flatMap((left) => pieces.map((right) => [left, right].join("")));
    const keys = new Set(expected);
    // A function in C reads up to the zero at the end.
    const isWhole = (sum, i) => sum === expected[i] && keys.has(sum) && std.sprintf("%s", sum) === sum;
    show("sums", sums.length, sums.every(isWhole));
}

// The strings of a chain are temporaries, and none that a variable holds may change.
function chain(a, b) {
    const first = a + b;
    return [first + a + b + "!", first, a, b];
}
show("chain", heat(chain, (i) => [`a${i}`, "b"]));

if (hasJit) {
    std.gc();
    const held = new WeakRef(heat(literals, () => [1, 2]) && closures(1)[0]);
    std.gc();
    assertEqual(held.deref(), undefined, "a closure that was made in line, and dropped");
}
assertNothingDeclined();
