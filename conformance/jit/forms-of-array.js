// Crosses each form of array with built-ins and operators, cold and hot.
// flags: --tiers=baseline,optimizing --jit baseline.threshold=20 --jit optimizing.threshold=100
// flags: --tiers=baseline,optimizing --stress=eager,deopt

const ROUNDS = 12;
const box = n => ({ n, toString() { return "o" + n; } });
const holed = () => { const a = [box(0), "s" + ROUNDS, 2.5, box(3), 4]; delete a[1]; return a; };
const forms = {
    flat: () => [box(0), 1, "two"],
    deleted: holed,
    literal: () => [, box(1), , 3, ,],
    backwards() { const a = new Array(6); a[4] = box(4); a[2] = "x"; return a; },
    refilled() { const a = holed(); a[1] = box(1); return a; },
    emptied() { const a = holed(); for (const k in a) delete a[k]; return a; },
    named: () => Object.assign(holed(), { p: 1, q: 2, r: 3, s: 4, t: 5, u: 6 }),
    namedFull() { const a = holed(); a.p = 1; a[1] = 1; return a; },
    namedCut() { const a = holed(); a.p = 1; a.length = 0; return a; },
    shifted() { const a = Array.from({ length: 14 }, (_, i) => box(i)); a.shift(); delete a[2]; return a; },
    closed: () => Object.preventExtensions(holed()),
    closedEmpty: () => Object.preventExtensions(forms.emptied()),
    fixedLength: () => Object.defineProperty(holed(), "length", { writable: false }),
    sealed: () => Object.seal(holed()),
    frozen: () => Object.freeze(holed()),
    frozenRefilled: () => Object.freeze(forms.refilled()),
    frozenNamedFull: () => Object.freeze(forms.namedFull()),
    inheriting: () => Object.setPrototypeOf(holed(), Object.freeze([7, 8, 9])),
    heir: () => Object.setPrototypeOf([1], holed()),
    plainHeir: () => Object.create(holed()),
    repacked() { const a = holed(); a[1e6] = 1; a.length = 5; for (let i = 0; i < 9; i++) a[i]; return a; },
    match() { const a = /(a)(b)(c)/.exec("abc"); delete a[1]; return a; },
    args() { return (function () { "use strict"; delete arguments[1]; return arguments; })(box(0), 1, 2); },
    argsCut() { return (function () { "use strict"; delete arguments[2]; return arguments; })(box(0), 1, box(2)); },
};
const A = Array.prototype, NAME = "p", SYMBOL = Symbol("s"), TEXTS = ["0", "1", "2", "4", "9", "01", "-0", "1.5", "", "p"];
const hasOwn = Function.prototype.call.bind(Object.prototype.hasOwnProperty);
const list = (...all) => all;
const operations = {
    slice: a => [A.slice.call(a), A.slice.call(a, 0, 1), A.slice.call(a, 1, 1), A.slice.call(a, 2, 4)],
    splice1: a => A.splice.call(a, 1),
    splice3: a => A.splice.call(a, 1, 1, "x", "y"),
    concat: a => [A.concat.call(a, [1], a), [0].concat(a)],
    spread: a => [[...a], [, ...a], list(...a), list.apply(null, a), list.bind(null, 1)(...a)],
    json: a => JSON.stringify([a, { a }], null, 1),
    freeze: a => Object.isFrozen(Object.freeze(a)),
    seal: a => Object.isSealed(Object.seal(a)),
    fixed: a => [Object.isFrozen(a), Object.isSealed(a), Object.isExtensible(a)],
    keys: a => [Reflect.ownKeys(a), Object.keys(a), Object.entries(a)],
    describe: a => TEXTS.map(k => JSON.stringify(Object.getOwnPropertyDescriptor(a, k))),
    define: a => [Reflect.defineProperty(a, "0", { enumerable: false }), Reflect.defineProperty(a, 1, { value: 1 })],
    assignTo: a => Object.assign(a, { x: 1, y: 2 }, { 1: "one" }),
    assignFrom: a => [Object.assign([], a), { ...a }],
    readText: a => TEXTS.map(k => a[k]),
    readFreshText(a) { const r = []; for (let i = 0; i < 7; i++) r.push(a["" + i], ("" + i) in a, ("k" + i) in a); return r; },
    hasText: a => TEXTS.map(k => [k in a, Object.hasOwn(a, k), hasOwn(a, k)].join()),
    writeText(a) { for (const k of TEXTS) a[k] = k; },
    fixedKeys(a) { a[NAME] = 5; a[SYMBOL] = 6; a[1] = 7; return [a[NAME], a[SYMBOL], a[1]]; },
    forIn(a) { const r = []; for (const k in a) r.push(k, a[k], k in a); return r; },
    forOf(a) { const r = []; for (const v of a) r.push(v); return r; },
    forOfFreezing(a) { const r = []; for (const v of a) { r.push(v); Reflect.set(a, 1, 1); Object.freeze(a); } return r; },
    destructure([x, y, z, ...rest]) { return [x, y, z, rest]; },
    delegate: a => [...(function* () { yield* a; })()],
    iterate(a) { const it = A.values.call(a); return [it.next().value, it.next().value, it.next().value]; },
    collect: a => [[...new Set(a)], Array.from(a)],
    forEach(a) { const r = []; A.forEach.call(a, (v, i) => r.push(i, v)); return r; },
    forEachDeleting(a) { const r = []; A.forEach.call(a, (v, i) => { r.push(i, v); delete a[1]; }); return r; },
    callbacks: a => [A.map.call(a, v => v), A.filter.call(a, v => true), A.findIndex.call(a, v => v === undefined), A.some.call(a, v => v === undefined)],
    reduce: a => A.reduce.call(a, (s, v) => s + v),
    search: a => [A.indexOf.call(a, undefined), A.includes.call(a, undefined), A.join.call(a)],
    ends: a => [A.push.call(a, 1), A.shift.call(a), A.unshift.call(a, 2), A.pop.call(a)],
    order: a => [A.toSorted.call(a), A.sort.call(A.reverse.call(a))],
};
function spell(v) {
    if (typeof v !== "object" || !v) return typeof v + ":" + String(v);
    if (Object.hasOwn(v, "n")) return "o" + v.n;
    let text = "{";
    for (const k of Object.getOwnPropertyNames(v)) text += k + "=" + (k === "callee" ? "" : spell(v[k])) + ",";
    return text + "}";
}
function attempt(operation, a) {
    try { return spell(operation(a)) + spell(a); } catch (e) { return e + spell(a); }
}
for (const [name, operation] of Object.entries(operations)) {
    const first = {};
    for (let round = 0; round < ROUNDS; round++) {
        for (const [form, make] of Object.entries(forms)) {
            const text = attempt(operation, make());
            if (text !== first[form]) print(name, form, round, first[form] = text);
        }
    }
}
assert(!hasOptimizer || topTierCount("entered") > 0, "optimized code ran");
runAsync(async () => {
    for (const [form, make] of Object.entries(forms)) {
        const seen = [];
        for await (const v of make()) seen.push(v);
        print(form, spell(seen), spell(await Promise.all(make())), JSON.stringify(await Promise.allSettled(make())));
    }
    const late = [];
    const all = Promise.all(new Set([0, 1, 2, 3].map(i => new Promise(resolve => late.push(resolve)))));
    for (const i of [2, 0, 3, 1]) late[i](box(i));
    print(spell(Object.freeze(await all).slice(1)));
});
