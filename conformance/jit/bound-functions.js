// Optimized code makes bound functions itself, and inlines the target of those that differ each time.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr
// flags: --tiers=baseline,optimizing --stress=collect

function inspect(bound) {
    let constructs = true;
    try {
        Reflect.construct(Object, [], bound);
    } catch {
        constructs = false;
    }
    return [Object.getOwnPropertyDescriptors(bound), constructs, outcomeOf(bound, ["last"])];
}

const targets = {
    function: "(function named(a, b) { return [this?.id, a, b]; })",
    method: "({ method(a) { return [this?.id, a]; } }).method",
    arrow: "((a, b, c) => [a, b, c])",
    class: "(class Made {})",
    generator: "(function* made(a) {})",
    native: "Math.max",
    bound: "((a) => a).bind()",
};

const redefine = (name, descriptor) => (target) => Object.defineProperty(target, name, descriptor);
const changes = {
    nothing() {},
    length: redefine("length", { value: 9 }),
    "negative length": redefine("length", { value: -1 }),
    "infinite length": redefine("length", { value: Infinity }),
    name: redefine("name", { value: "other" }),
    "name that is no string": redefine("name", { value: 1 }),
    getter: redefine("name", { get: () => "got" }),
    deletion: (target) => delete target.length,
    "own bind": (target) => (target.bind = () => () => "patched"),
};

for (const [kind, text] of Object.entries(targets)) {
    for (const [index, list] of ["", "{ id: i }", "null, i", "i, [i], i / 2, 'text'"].entries()) {
        const make = (target) => Function("target", `return (i) => target.bind(${list})`)(target);
        for (const [name, change] of Object.entries(changes)) {
            if (name !== "nothing" && (kind !== "function" || index !== 2)) {
                continue;
            }
            const target = (0, eval)(text);
            const bind = make(target);
            heat(bind, (i) => [i]);
            if (kind === "method" && index) {
                assert(!isOptimizerUndisturbed || !/= call /.test(jit.ir(bind)), "bind is in line");
            }
            const before = inspect(bind(1));
            change(target);
            show(`${kind}, ${list}, ${name}`, before, inspect(bind(2)));
        }
    }
}

globalThis.sum = function (a) {
    return this.base + a;
};
globalThis.makeSum = (extra) =>
    function (a) {
        return this.base + a + extra;
    };
const call = (bound, a) => bound(a) * 2;
for (const usual of [(i) => [sum.bind({ base: i }), i], (i) => [makeSum(i).bind({ base: i }), i]]) {
    const copy = copyOf(call);
    heat(copy, usual);
    assertCallsNothing(copy, "a call of bound functions");
}

const surprises = [
    () => [sum.bind({ base: "text" }), 1],
    () => [sum.bind({ other: 1, base: 0.5 }), 1],
    () => [sum.bind(1), 1],
    () => [sum.bind(), 1],
    () => [sum.bind({ base: 1 }, 5), 1],
    () => [sum.bind({ base: 1 }).bind({ base: 2 }), 1],
    () => [makeSum(3).bind({ base: 1 }), 1],
    () => [Math.abs.bind(), -1],
    () => [class {}.bind(), 1],
    () => [sum, 1],
    () => [{}, 1],
    () => [1, 1],
];
showFailedGuesses("one target", call, (i) => [sum.bind({ base: i }), i], surprises);
showFailedGuesses("one code", call, (i) => [makeSum(i).bind({ base: i }), i], surprises);

// The bound function, and the receiver that it ignores, live as long as the call, and no longer.
globalThis.references = [];
globalThis.watched = (object) => references.push(new WeakRef(object)) && object;
globalThis.living = () => references.map((reference) => Boolean(reference.deref()));
globalThis.report = function (extra) {
    return [living(), new Error().stack.match(/at \S+/g).slice(0, 2), extra + 1];
};
function callAndDrop(extra) {
    references.length = 0;
    const make = () => watched({ bound: watched(report.bind(watched({}))) });
    return [make().bound(extra), living()];
}
show("lifetimes", heat(callAndDrop, () => [1]), callAndDrop("leaves"));

// Each of these dies with the last bound function that holds it.
function dropBound(makeTarget, makeReceiver, ...rest) {
    references.length = 0;
    const bind = (target) => target.bind(makeReceiver(target), ...rest);
    watched(bind(makeTarget()));
    return living();
}
for (const makeTarget of [() => sum, () => watched(() => {})]) {
    for (const makeReceiver of [() => 1, () => globalThis, () => watched({}), (target) => target]) {
        show("dropped", dropBound(makeTarget, makeReceiver), dropBound(makeTarget, makeReceiver, 1));
    }
}
assertNothingDeclined();
