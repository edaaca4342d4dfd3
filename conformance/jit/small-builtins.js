// Optimized code does the usual cases of small builtins with no frame, and calls them for the rest.
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const rope = () => "a".repeat(9000) + "β".repeat(600);
const key = {};
const two = { valueOf: () => 2, toString: () => "b" };
const revoked = Proxy.revocable([], {});
revoked.revoke();
const traps = { getPrototypeOf: () => Map.prototype, getOwnPropertyDescriptor: () => undefined };
const values = [
    ...[0, -0, 1, -1, 2, 3, 4, -4, 1.5, NaN, Infinity, 2 ** 31, -(2 ** 31), 2 ** 53, 2 ** 53 - 1, 1e300],
    ...["", "a", "b", "β", "0", "length", "abc", rope(), 1n, 2n ** 70n, null, undefined, true],
    ...[Symbol.iterator, key, two, /b/, [], Object.create(null), new Proxy([], traps), revoked.proxy],
];
const objects = [{ a: 1, 0: 1 }, [1, , 3], new Uint8Array(2), Object("ab"), new Proxy({ a: 1 }, traps), Math.abs];
const arrays = [
    [1, 2, 1.5, "a", NaN, -0, undefined, key, 1n, rope()],
    [],
    [1, , 3],
    Object.assign([1], { length: 3 }),
    Object.freeze([1, 2]),
    Object.setPrototypeOf({ 0: 1, length: 1 }, Array.prototype),
];
const texts = ["abcab", "", "aβ\u{1f600}\ud800", rope(), `${"x".repeat(3000)}ab`.slice(1), Object("ab")];
const collections = (Type, ...entries) => [new Type(entries), new Type(), Object.create(Type.prototype)];
const posing = (Type, object) => Object.setPrototypeOf(object, Type.prototype);

const brief = (text) => (text.length > 60 ? `${text.slice(0, 30)}…${text.length}` : text);
const outcome = (fn, args) => brief(outcomeOf(fn, args));

// A site that has failed once calls the builtin from then on, so each case that exits is followed by
// a fresh copy.
function compare(fn, usual, receivers = [undefined], seconds = [usual[2]]) {
    const fresh = () => {
        const copy = copyOf(fn);
        heat(copy, () => usual, 120);
        if (hasOptimizer && jit.tierOf(copy) !== "optimizing") {
            jit.compile(copy, "optimizing");
        }
        return copy;
    };
    const hot = copyOf(fn);
    heat(hot, () => usual);
    assertCallsNothing(hot, `${fn}`);
    let copy = fresh();
    for (const receiver of receivers) {
        for (const second of seconds) {
            const results = values.map((first) => {
                const exits = exitCount();
                const result = outcome(copy, [receiver, first, second]);
                copy = !isStressed && exitCount() > exits ? fresh() : copy;
                return result;
            });
            print(fn, results.join(" "));
        }
    }
}

const positions = [undefined, 1, -1, 9];
compare((_, x) => Array.isArray(x), [0, []]);
compare((_, x, y) => Object.is(x, y), [0, 1, 1], [0], [0, -0, NaN, rope(), 2n ** 70n, key]);
compare((_, x) => Object.getPrototypeOf(x) === Object.prototype, [0, {}]);
compare((_, x) => Reflect.getPrototypeOf(x) === null, [0, {}]);
compare((object, x) => Object.hasOwn(object, x), [objects[0], "a"], [...objects, null, "ab"]);
compare((object, x) => Object.prototype.hasOwnProperty.call(object, x), [objects[0], "a"], [...objects, null]);
compare((_, x) => [Number.isNaN(x), Number.isFinite(x), Number.isInteger(x), Number.isSafeInteger(x)], [0, 1]);
const fixedOnes = [Object.freeze({ a: 1 }), Object.seal({ a: 1 }), Object.preventExtensions([]), ...arrays, ...objects];
compare((object, x) => [Object.isFrozen(object), Object.isFrozen(x)], [fixedOnes[0], key], fixedOnes);
compare((_, x) => Math.clz32(x), [0, 1]);
compare((_, x, y) => Math.hypot(x, y), [0, 3, 4], [0], [4, NaN, undefined]);
compare((_, x, y) => [Math.max(x, 1, y), Math.min(y, 0, x, 7)], [0, 3, 4], [0], [2, -0, NaN, 0.5]);
const sets = [...collections(Set, 0, NaN, "a", key, rope(), 2n ** 70n), posing(Set, new Map([[1, 1]]))];
compare((set, x) => [set.has(x), set.size], [sets[0], 1], sets);
compare((map) => map.size, [new Map()], [...collections(Map, [1, 1]), posing(Map, new Set([1]))]);
const weakMaps = [...collections(WeakMap, [key, 1], [Symbol.iterator, "s"]), posing(WeakMap, new Map([[1, 1]]))];
compare((map, x) => [map.has(x), map.get(x)], [weakMaps[0], key], weakMaps);
compare((set, x) => set.has(x), [new WeakSet(), key], collections(WeakSet, key));
compare((array, x) => array.at(x), [arrays[0], 1], arrays);
compare((array, x, y) => array.indexOf(x, y), [arrays[0], 1, 0], arrays, [undefined, -3]);
compare((array, x, y) => array.includes(x, y), [arrays[0], 1, 0], arrays, [undefined, -3]);
compare((text, x) => text.codePointAt(x), ["abc", 1], texts);
for (const name of ["indexOf", "includes", "startsWith", "endsWith"]) {
    compare(`(text, x, y) => text.${name}(x, y)`, ["abc", "b", 0], texts.slice(0, 5), positions);
}
for (const name of ["slice", "substring"]) {
    compare(`(text, x, y) => text.${name}(x, y)`, ["abc", 1, 2], texts.slice(0, 5), positions);
}

// Each answer is asked for afresh after a change, also of something that was never allocated.
for (const fn of [
    (x) => { const array = [1]; const before = array.indexOf(x); array[0] = x; return [before, array.indexOf(x)]; },
    (x) => { const array = [x]; const last = array.at(-1); array.pop(); array.push(0); return [last, array.at(-1)]; },
    (x) => { const object = {}; const had = Object.hasOwn(object, "a"); object.a = x; return [had, Object.hasOwn(object, "a")]; },
    (x) => { const set = new Set(); const had = set.has(x); set.add(x); return [had, set.has(x), set.size]; },
    (x) => { let text = `a${x}`; const part = text.slice(0); text += "b"; return [part, text, text.endsWith("b")]; },
    (x) => [Array.isArray(), Object.is(), Object.is(x, x, x), [undefined].includes()],
]) {
    showSurprises("afresh", fn, (i) => [i], fixed([0.5], ["text"], [key]));
}
for (const fn of [
    () => "undefined".indexOf(),
    (x) => [x].at(),
    (x) => Math.hypot(x),
    (x) => "".slice.call(x, 1),
    () => [].at.call("ab", 1),
    (x) => Math.max(x, "9", 1),
]) {
    show("never usual", heat(fn, (i) => [i], 10 * HOT_CALLS));
    assertTier(fn, `${fn}`);
}

for (const [holder, name, fn] of [
    [Array, "isArray", () => Array.isArray([])],
    [String.prototype, "slice", () => "abc".slice(1)],
    [Set.prototype, "size", () => new Set().size],
    [Array.prototype, "find", () => [1].find((x) => x)],
    [DataView.prototype, "getInt8", () => new DataView(new ArrayBuffer(1)).getInt8(0)],
]) {
    const original = Object.getOwnPropertyDescriptor(holder, name);
    const before = heat(fn);
    Object.defineProperty(holder, name, { value: () => "patched" });
    const patched = outcomeOf(fn);
    Object.defineProperty(holder, name, original);
    print(name, before, patched, outcomeOf(fn));
}

// `find` and `findIndex` visit holes, and keep to the length that they first saw.
const finds = (array, change) => {
    let seen = "";
    const test = (value, index) => ((seen += `${value},`), index === 1 && change(array), value === undefined || value > 3);
    return [array.find(test), array.findIndex(test), seen];
};
showSurprises("find", finds, () => [[1, 2, 3, 4], Boolean], [
    () => [[1, , 3], Boolean],
    () => [[], Boolean],
    () => [[1, 2, 3, 4], (array) => (array.length = 2)],
    () => [[1, 2, 3], (array) => array.push(9)],
    () => [[1, 2, 3], (array) => delete array[2] && Object.setPrototypeOf(array, [7, 8, 9])],
    () => [[1, 9, 3], (array) => (array[1] = 0)],
    () => [[1, 2], () => { throw new Error().stack.match(/at \w+/g).slice(0, 3).join(); }],
]);
const findsLarge = (array) => array.find((x) => x > 2) + array.findIndex((x) => x > 2);
heat(findsLarge, () => [[1, 2, 3]]);
assertAllocatesNothing(findsLarge, "find");

for (const operator of ["+", "-", "*", "/", "%", "**"]) {
    const surprises = fixed([false, -1], [0, false], [true, 2 ** 31 - 1], [-(2 ** 31), true], [null, true], ["1", true], [true, 0.5], [true, 1n]);
    showSurprises(`boolean ${operator}`, `(a, b) => [a ${operator} b, (a > 0) ${operator} (b > 0)]`, () => [4, true], surprises);
}
// The number beside a boolean keeps its fraction, its overflow and the sign of its zero.
for (const fn of [
    (flag, x) => flag * -x,
    (flag, x) => flag + (x + x),
    (flag, x) => x * x - flag,
    (flag, x) => flag + (x >>> 0),
    (flag, x) => flag + Math.sqrt(x * x),
    (flag, x) => Math.abs(x / 2) + flag,
    (flag, x) => (x > 5 ? x + x : flag) + flag,
    (flag, x) => {
        let one = flag;
        let other = flag;
        x += flag;
        return [one++, one, --other, -flag, +flag, x];
    },
]) {
    const surprises = fixed([true, 0], [false, 2], [true, 2 ** 31 - 1], [true, -1], [true, 1.5]);
    showSurprises(`${fn}`, fn, (i) => [true, 2 * i], surprises);
}
const counts = (a, b) => (a > 0) + (b > 0) - (a === b);
heat(counts, (i) => [i, 1]);
assertAllocatesNothing(counts, "arithmetic on booleans");

// Dividends next to a multiple of the divisor are where a rounded quotient is one too large.
{
    const modulo = (a, b) => a % b;
    const words = new Int32Array(2);
    const number = new Float64Array(words.buffer);
    let seed = 1;
    const random = () => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) / 2 ** 32;
    let hash = 0;
    for (let i = 0; i < 60000; i++) {
        const divisor = (random() + random() / 2 ** 32) * 2 ** (i % 50 ? (i % 131) - 66 : -1040);
        number[0] = divisor * Math.floor(random() * 2 ** (i % 57));
        words[0] += (i % 5) - 2;
        number[0] = Reflect.apply(modulo, undefined, [Math.abs(number[0]), divisor]) || 0;
        hash = Math.imul(hash ^ words[0], 31) ^ words[1];
    }
    show("modulo", hash, modulo(1.5, 0.5), modulo(-1.5, 0.5), modulo(0.5, 0), modulo(0.5, Infinity), modulo(5e-324, 3));
    assertTier(modulo);
}

assertNothingDeclined();
