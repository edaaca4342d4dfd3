// An inlined builtin's frame calls Error.prepareStackTrace as often as the builtin itself would.
// flags: --tiers=baseline,optimizing
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing --stress=deopt

let hookCalls = 0;
Error.prepareStackTrace = () => void hookCalls++;

globalThis.thrower = (x) => {
    if (x === 1) throw "text";
    if (x === 2) throw new Error("made");
    return x === 3 ? null.missing : x;
};
// Direct eval keeps a function from being inlined.
globalThis.opaqueThrower = (x) => eval("") ?? globalThis.thrower(x);

const routes = [
    (f, x) => [0, x].forEach(f),
    (f, x) => [0, x].map(f),
    (f, x) => [0, x].filter(f),
    (f, x) => [0, x].some(f),
    (f, x) => [0, x].reduce((sum, item) => sum + f(item), 0),
    (f, x) => f.call(null, x),
    (f, x) => f.apply(null, [x]),
];
for (const route of routes) {
    for (const callback of [globalThis.thrower, globalThis.opaqueThrower]) {
        const counts = [1, 2, 3].map((x) => {
            const copy = copyOf(route);
            heat(copy, () => [callback, 0]);
            assert(isStressed || !hasJit || jit.tierOf(copy) === topTier, `${route} is hot`);
            hookCalls = 0;
            outcomeOf(copy, [callback, x]);
            return hookCalls;
        });
        show(String(route), counts);
    }
}
