// Builtins that are inlined with their callbacks behave, and show in traces, as the builtins do.
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=deopt

const methods = ["forEach", "map", "filter", "every", "some", "reduce"];

// What a callback may do to the array that it is called for.
const meddlings = {
    nothing: "",
    shortens: "list.length = 2;",
    appends: "list.push(9);",
    "makes a hole": "delete list[2];",
    "changes a type": "list[2] = 'text';",
    "defines a getter": "Object.defineProperty(list, 2, { get: () => new Error().stack });",
    throws: "throw new Error('stop');",
    traces: "seen.push(new Error().stack);",
};

for (const method of methods) {
    for (const [label, meddling] of Object.entries(meddlings)) {
        const element = method === "reduce" ? "sum, n" : "n";
        const fn = new Function(
            "list",
            "meddles",
            `const seen = [];
            const result = list.${method}((${element}, i) => {
                if (meddles && i === 1) { ${meddling} }
                seen.push(n);
                return ${{ every: "n", some: "!n", reduce: "sum + n" }[method] ?? "n & 1"};
            });
            return [result, seen];`,
        );
        const usual = heat(fn, () => [[1, 2, 3, 4], false]);
        assertTier(fn, method);
        assert(!isOptimizerUndisturbed || !/= call /.test(jit.ir(fn)), `${method} is inlined`);
        print(`${method} ${label}: ${usual}; ${outcomeOf(fn, [[1, 2, 3, 4], true])}`);
    }
}

class Sublist extends Array {}
const oddLists = fixed(
    [[], Math.abs],
    [[1, , 3], Math.abs],
    [[1], null],
    [[], null],
    [[1], class {}],
    [Sublist.of(1, 2), Math.abs],
    [{ length: 1, 0: 5, __proto__: Array.prototype }, Math.abs],
    [new Uint8Array(2), Math.abs],
);
const double = (n) => 2 * n;
for (const method of methods) {
    const fn = new Function("list", "f", `const r = list.${method}(f); return [r, r?.constructor];`);
    showSurprises(method, fn, () => [[1, 2], double], oddLists);
}

function traced(label, fn) {
    heat(fn, () => [false]);
    assertTier(fn, label);
    print(`${label}: ${outcomeOf(fn, [true])}; ${heat(fn, (i) => [i % 2 === 0])}`);
}

function trace(wanted) {
    return wanted ? new Error().stack : "";
}

function passOn() {
    return trace.apply(this, arguments);
}

const boundTrace = trace.bind(null);
traced("call", (wanted) => trace.call(null, wanted));
traced("apply", (wanted) => passOn.call(Math, wanted));
traced("bound", (wanted) => boundTrace(wanted));
traced("builtin through call", (wanted) => Array.prototype.map.call([wanted], trace));
traced("named closure", (wanted) => {
    const inner = () => trace(wanted);
    return inner();
});
traced("no function", (wanted) => {
    try {
        return trace.call.call(wanted ? 1 : trace, null, false);
    } catch (error) {
        return error.stack;
    }
});

showSurprises(
    "for-of",
    (list, stop) => {
        let sum = 0;
        for (const n of list) {
            if (n === stop) {
                break;
            }
            sum += n;
        }
        const [a, b, ...rest] = list;
        return [sum, a, b, rest];
    },
    (i) => [[1, 2, 3], i & 7],
    fixed([[], 0], [[1, , 3], 0], ["ab", 0], [new Set([1]), 0], [Sublist.of(4), 0], [null, 0]),
);

showSurprises(
    "Map",
    (map, key) => [map.get(key), map.has(key)],
    (i) => [new Map([[1, "one"]]), i & 1],
    fixed(
        [new Map([[0, 1]]), -0],
        [new Map([[NaN, 1]]), NaN],
        [new Map([["ab", {}]]), "a" + "b"],
        [Object.create(Map.prototype), 1],
        [Object.setPrototypeOf(new WeakMap(), Map.prototype), 1],
    ),
);
assertNothingDeclined();

// `new Array()` is an empty literal, but only for the constructor itself and with no arguments.
const collect = (x) => new Array().length + x;
show("new Array()", heat(collect, (i) => [i]));
assertAllocatesNothing(collect, "an unused new Array()");
class Stack extends Array {}
showSurprises(
    "constructing arrays",
    (Kind, target) => [new Kind(), Reflect.construct(Kind, [], target)].map((a) => a.constructor.name),
    () => [Array, Array],
    fixed([Stack, Stack], [Array, Stack], [Object, Array]),
);
const makeStack = () => new Stack() instanceof Stack;
show("a subclass of Array", heat(makeStack));
