// Strings of one character, comparisons that need no converting, and short sums of strings.
// flags: --tiers=baseline
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const slice = `${"x".repeat(3000)}ab`.slice(1);
const rope = () => "a".repeat(9000) + "β".repeat(600);
const texts = fixed(["ab", "ab"], ["1é", "1é"], ["β\ud800", "²\ud800"], ["\0", "\x7f\x80"], ["", "a"], [slice, "x"], [["a"], "a"], ["š", "a"]);
for (const fn of [
    (a, b) => [a[0] === b[0], a[0] !== b[1], a[1] == b[1], a[0] < b[0], a[1] >= b[0]],
    (a) => [a[0] === "a", "é" === a[1], a[0] === "β", a[0] === "ab", a[0] === "", a[0] >= "0" && a[0] <= "9", "b" > a[0], a[0] < "ab"],
    (a, b) => [a.charAt(0) === b.charAt(0), a.charAt(1) === "b", a[0] + b[0], a[0], typeof a[1]],
    (a) => { switch (a[0]) { case "a": return 1; case "1": return 2; case "β": return 3; default: return a[0]; } },
]) {
    showSurprises("characters", fn, () => ["ab", "ba"], texts);
}
const fromCode = (code, text) => [String.fromCharCode(code), String.fromCharCode(code) === text[0]];
showSurprises("codes", fromCode, (i) => [i % 128, "a"], fixed([128, "a"], [65536 + 97, "a"], [-1, "\uffff"], [0x3b2, "β"]));

const two = { valueOf: () => 2 };
const pairs = fixed(
    ["a", "a"], ["", "a"], ["ab", "a"], ["é", "β"], ["βa", "βb"], ["\uffff", "\u{10000}"], [slice, "xy"], [rope(), "ab"],
    [1n, 2n], [2n ** 70n, -1n], [-(2n ** 70n), -(2n ** 71n)], [1n, 1.5], [2n, "2"], [1n, "x"],
    [1, "2"], [NaN, 1], [-0, 0], [1.5, 1], [undefined, "a"], [null, 0], [two, 1], [Symbol.iterator, "a"],
);
const orders = (a, b) => [a < b, a <= b, a > b, a >= b];
showFailedGuesses("strings", orders, (i) => [`k${i % 7}`, "k3"], pairs);
showFailedGuesses("mixed", orders, (i) => [[2n ** 70n, 3n], [0.5, i], ["a", "b"]][i % 3], pairs);
const ordersOfNames = copyOf(orders);
heat(ordersOfNames, (i) => [`k${i}`, "k3"]);
assertCallsNothing(ordersOfNames, "comparing strings");

const equals = (a, b) => [a == b, b != a];
const numerals = ["0", "1", "01", "", " ", " 1", "-1", "1.0", "1e0", "0x1", "length", "Infinity", "NaN", "@", "__proto__", "~", ":", "+1", ".0", "4294967295", "2147483647", "š"];
for (const text of numerals) {
    const copy = copyOf(equals);
    heat(copy, (i) => [i, "length"]);
    print([0, 1, -1, 2147483647].map((number) => outcomeOf(copy, [number, text])).join());
}

const counts = (x) => [+x, 1 + +x, +(x === true)];
showSurprises("plus", counts, (i) => [i % 2 === 0], fixed([3], [0.5], [-0], [null], [undefined], ["4"], [two], [1n]));

// A sum that nothing else holds grows in place. One that is held, or has been a key, must not change.
function chains(a, b, count) {
    const seen = new Map();
    const object = {};
    let text = a;
    for (let i = 0; i < count; i++) {
        const start = a + b + i;
        const longer = start + b + -i + "" + 0.5 + a;
        seen.set(start, longer).has(longer + b + b);
        object[longer + "k"] = i + start + start;
        text = text + b + i;
        if (i % 9 === 0) seen.set(text, text + text);
    }
    let hash = 0;
    for (const unit of JSON.stringify([...seen, object, text])) hash = (hash * 31 + unit.charCodeAt(0)) | 0;
    return [hash, seen.has(`${a}${b}0`), Symbol("" + a + "").description?.length];
}
const pieces = ["", "a", "é", "β", "seven77", "x".repeat(23), "y".repeat(250), slice];
for (const a of pieces) {
    print(pieces.map((b) => outcomeOf(chains, [a, b, a.length + b.length > 200 ? 10 : 70])).join());
}
