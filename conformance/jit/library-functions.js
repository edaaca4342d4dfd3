// Closures that are named as they are made, `bind`, generators, spread and shared characters.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const facts = (object) => Reflect.ownKeys(object).map((key) => [String(key), Object.getOwnPropertyDescriptor(object, key)]);
const names = (list) => list.map((fn) => [fn.name, Reflect.ownKeys(fn).join(), Object.getOwnPropertyDescriptor(fn, "name")]);

function named(flag) {
    const arrow = () => flag;
    const plain = function () {};
    const own = function kept() {};
    const generator = function* () {};
    const later = async () => {};
    const either = flag ? () => 1 : () => 2;
    const { fallback = () => 1 } = {};
    let assigned;
    assigned ??= () => 1;
    const literal = {
        first: 1,
        method() {},
        first() {},
        length() {},
        __proto__() {},
        ""() {},
        7() {},
        "-0": () => 1,
        *steps() {},
        async waits() {},
        home() {
            return super.toString === Object.prototype.toString;
        },
        evaluates() {
            return eval("super.toString") === Object.prototype.toString;
        },
    };
    return [arrow, plain, own, generator, later, either, fallback, assigned, literal];
}
heat(named, (i) => [i & 1]);
assertTier(named);
{
    const list = named(1);
    const literal = list.pop();
    show("names", names(list), names(Object.values(literal)), facts(literal), literal.home(), literal.evaluates());
}

// A closure that was never allocated has its name in a trace, and after an exit.
showFailedGuesses(
    "virtual",
    (x) => {
        const inner = (value) => value.a.b;
        const literal = { method: (value) => inner(value) + 1, other(value) { return this.method(value); } };
        const sum = literal.other(x);
        return sum === 2 ? sum : [inner.name, literal.method.name, literal.other.name];
    },
    () => [{ a: { b: 1 } }],
    fixed([{ a: { b: 0.5 } }], [{ a: { get b() { throw new Error().stack.match(/at \S+/g).slice(0, 4).join(); } } }]),
);
const usesLiteral = (x) => ({ add(y) { return x + y; } }).add(1);
heat(usesLiteral, (i) => [i]);
assertAllocatesNothing(usesLiteral, "a literal with a method");

const having = (key, descriptor) => Object.defineProperty(function (a, b) {}, key, descriptor);
const without = (key, fn) => (delete fn[key], fn);
for (const target of [
    function plain(a, b, c) {},
    () => {},
    class Made {},
    class { static name() {} },
    function* steps(a) {},
    async function waits(a) {},
    Math.max,
    Object.setPrototypeOf(function orphan() {}, null),
    ...[-(2 ** 31), 2 ** 31 - 1, 1.5, Infinity, "2"].map((value) => having("length", { value })),
    ...["", "β", "n".repeat(300), "a".repeat(9000) + "b".repeat(600), 1, Symbol.iterator].map((value) => having("name", { value })),
    having("name", { get: () => "got" }),
    having("length", { get: () => 5 }),
    without("name", function gone() {}),
    without("length", function gone(a) {}),
]) {
    for (const args of [[], [1, 2], new Array(200).fill(0)]) {
        const bound = Function.prototype.bind.apply(target, args);
        const constructs = outcomeOf(() => Reflect.construct(Object, [], bound));
        show("bound", bound.name.slice(0, 20), bound.name.length, bound.length, Reflect.ownKeys(bound), constructs);
    }
}
showSurprises(
    "bound call",
    (fn, x) => [fn(x), x],
    (i) => [function (a) { a++; return this + a; }.bind(1), i],
    [
        () => [function (a, b) { a = b; return [typeof this, ...arguments]; }.bind("text"), {}],
        () => [class Made {}.bind(null), 1],
        () => [((a, b) => [a, b]).bind(null, 1), 2],
        () => [function* () {}.bind(null), 1],
    ],
);

// A copy shares its source's shape, and nothing else.
class Hidden {
    #secret = 1;
    a = 1;
    static has = (object) => #secret in object;
}
globalThis.inspect = (copy) => [facts(copy), Object.getPrototypeOf(copy) === Object.prototype, Hidden.has(copy), Object.isExtensible(copy)];
showSurprises(
    "spread",
    (source) => {
        const copy = { ...source };
        const longer = { ...source, a: 5, p: 1, q: 2, r: 3, s: 4 };
        const result = inspect(copy);
        copy.added = delete copy.a;
        return [result, longer, { ...source, ...copy }, { __proto__: null, ...source }, Object.keys(source)];
    },
    () => [{ a: 1, b: "two" }],
    [
        () => [{}],
        () => [{ b: 1, 1: 1, 4294967294: 2, 0: 0 }],
        () => [{ a: 1, [Symbol.iterator]: 2 }],
        () => [{ get a() { return 1; } }],
        () => [Object.freeze({ a: 1 })],
        () => [Object.preventExtensions({ a: 1 })],
        () => [Object.defineProperty({ b: 1 }, "a", { value: 1, writable: true, configurable: true })],
        () => [Object.setPrototypeOf(new Hidden(), Object.prototype)],
        () => [Object.setPrototypeOf(Object.assign(new Map(), { a: 1 }), Object.prototype)],
        () => [{ __proto__: null, a: 1 }],
        () => [Object.fromEntries(Array.from("abcdefghijklmnopqrstuvwxyz", (key) => [key, key]))],
    ],
);

// A suspended frame goes straight home, with any surplus of arguments left where it was.
showSurprises(
    "generator",
    (args, prototype) => {
        globalThis.steps ??= function* (a, b) {
            const pair = [a, b];
            a = [a, yield pair, yield b];
            return [a, pair];
        };
        const original = steps.prototype;
        if (prototype !== undefined) {
            steps.prototype = prototype;
        }
        const made = steps(...args);
        steps.prototype = original;
        const { next } = Object.getPrototypeOf(original);
        return [made instanceof steps, next.call(made), next.call(made, "x"), next.call(made, {})];
    },
    () => [[1, 2]],
    fixed([[]], [[{}, "b", [3], 4.5]], [[1, 2], null], [[1, 2], {}]),
);

// Nothing that is done with a shared character shows in the next one.
function characters(text) {
    const results = [];
    for (let i = 0; i < text.length; i++) {
        let grown = text[i];
        grown += "x";
        const symbols = [Symbol(text[i]), Symbol(text.charAt(i)), Symbol.for(text.slice(i, i + 1))];
        const keyed = { [text[i]]: 1, [symbols[0]]: 2, [symbols[2]]: 3 };
        results.push(grown, text[i], symbols[0] === symbols[1], symbols[2] === Symbol.for(text[i]), symbols[1].description);
        results.push(keyed[text[i]], Reflect.ownKeys(keyed).length, "0123456789"[text[i]], new Set([text[i], ...symbols, `${text[i]}`]).size);
    }
    return results;
}
show("characters", characters("a5\0 \x7f\x80β"), heat(characters, () => ["7g5"], 1000));
const described = new WeakRef(Symbol("a3"[1]));
std.gc();
show("a symbol described by one", described.deref());

assertNothingDeclined();
