// Methods with callbacks are inlined for arrays with holes, and `slice` copies those and
// `arguments` at once.
// flags:
// flags: --stress=deopt
// flags: --stress=eager,collect --jit verify=on

// Enough for a first guess to fail, and for the second to be compiled.
const CALLS = isStressed ? 60 : 3 * HOT_CALLS;

function thirds(length) {
    const array = [];
    for (let i = 1; i < length; i += 3) array[i] = i;
    return array;
}
const layout = (array) => `${array.length}: ${Object.entries(array).join(" ")}`;
const after = (array, change) => (change(array), array);

const others = [
    () => [1, 2, 3],
    () => new Array(4),
    () => after(thirds(9), (array) => (array.length = 20)),
    () => after(thirds(9), (array) => (array.name = 1)),
    () => after(thirds(9), (array) => (array[1e6] = 1)),
    () => Object.freeze(thirds(9)),
    () => Object.setPrototypeOf(thirds(9), Object.create(Array.prototype, { 0: { value: 5 } })),
];
const changes = [
    (array) => (array[2] = "filled"),
    (array) => delete array[4],
    (array) => (array.length = 2),
    (array) => array.fill(0),
    (array) => Object.defineProperty(array, 5, { get: () => "getter" }),
    (array) => Object.setPrototypeOf(array, { 3: "inherited" }),
];

for (const method of ["forEach", "filter", "some", "every", "find", "findIndex", "reduce", "map"]) {
    const parameters = method === "reduce" ? "sum, value, index" : "value, index";
    const visit = (0, eval)(`(function (array, change) {
        let seen = 0;
        const result = array.${method}((${parameters}) => {
            seen = (seen * 31 + index + (value === undefined ? 7 : 0)) | 0;
            if (change !== null && index === 1) change(array);
            return ${method === "every" ? "value !== 7" : "value === 7"};
        }, 0);
        return [seen, result];
    })`);
    show(method, heat(visit, () => [thirds(9), null], CALLS));
    if (!isStressed) assertTier(visit, method);
    if (method !== "map") assertIrHas(visit, /: loop /, `${method} among holes`);
    print(others.map((make) => outcomeOf(visit, [make(), null])).join("; "));
    print(changes.map((change) => outcomeOf(visit, [thirds(9), change])).join("; "));
}

for (const make of [() => thirds(12), ...others]) {
    const bounds = [undefined, 0, 1, 2, 5, 8, -1, -4, 100, "2"];
    const slices = bounds.flatMap((from) => bounds.map((to) => make().slice(from, to)));
    print(slices.map(layout).join("; "));
    // What is left of its form must take new elements.
    print(slices.slice(0, 30).map((slice) => layout(after(slice, () => (slice[0] = slice.push(9))))).join("; "));
}

for (const mode of ["", "'use strict';"]) {
    for (const bounds of ["", ", 1", ", -2", ", 1, -1", ", 3, 1", ", 9", ", undefined, 2", ", 1.5"]) {
        const outer = (0, eval)(`(() => {
            function inner(first) {
                ${mode}
                first = "assigned";
                return Array.prototype.slice.call(arguments${bounds});
            }
            return (a) => [inner(a, "b", { a }, 4), inner()];
        })()`);
        show(`arguments${bounds}`, heat(outer, () => [1], CALLS));
        if (bounds !== ", 1.5") assertCallsNothing(outer, `a slice of arguments${bounds}`);
    }
}

{
    const some = copyOf((array, callback) => array.some(callback));
    const callbacks = [(value) => value === 4, Boolean, ((limit, value) => value > limit).bind(null, 9), 5];
    heat(some, (i) => [thirds(9), callbacks[i % 3]], CALLS);
    print(callbacks.map((callback) => outcomeOf(some, [thirds(9), callback])).join("; "));
}

{
    const sum = copyOf((array) => array.reduce((total, value) => total + value, 0));
    heat(sum, () => [thirds(9)], CALLS);
    Object.prototype[3] = 100;
    const inherited = [sum(thirds(9)), layout(thirds(9).slice(2))];
    delete Object.prototype[3];
    show("prototype", inherited);
}
assertNothingDeclined();
