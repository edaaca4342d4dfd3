// The shortcuts for keyed loads, typeof, ropes, concatenation and parseInt agree with the engine.
// flags: --tiers=baseline
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt

const rope = () => "a".repeat(9000) + "β".repeat(600);
const getter = Object.defineProperty({}, "a", { get: () => "got" });

showSurprises(
    "keyed load",
    (object, key) => object[key],
    (i) => [{ a: 1, b: 2 }, ["a", "b", "c"][i % 3]],
    fixed([getter, "a"], [[1], 0], [[1], 5], [[1], "length"], ["ab", 1], [{ 1.5: 1 }, 1.5], [null, "a"]),
);

showSurprises(
    "load beyond the end",
    (list, index) => list[index],
    (i) => [[1, 2], i & 3],
    fixed([[1], -1], [Object.setPrototypeOf([], [7]), 0], [new Uint8Array(1), 4], [[, 1], 0]),
);

const operands = [null, undefined, 1, "", {}, [], () => {}, Math.abs, /x/, new Proxy(() => {}, {})];
const classify = (x) => [typeof x === "object", typeof x !== "function", typeof x === "undefined"];
heat(classify, (i) => [operands[i % operands.length]]);
assertTier(classify);
print(operands.map((operand) => outcomeOf(classify, [operand])));

showSurprises(
    "rope",
    (text, index) => [text.charCodeAt(index), text.charAt(index), text.length],
    (i) => [i & 1 ? rope() : "abc", i % 3],
    [() => [rope(), 9001], () => [rope(), 10000], () => [new String("ab"), 1]],
);

const join = (left, right) => left + right;
heat(join, (i) => ["x".repeat(i % 20), "0123456789abcdefghij".slice(i % 21)]);
assertTier(join);
for (let length = 0; length <= 20; length++) {
    const text = "0123456789abcdefghij".slice(0, length);
    print(join(text, "-"), join("-", text), join(text, "é"), join("β", text));
}

const numbers = [0, -0, 7, -7, 0.5, -0.5, 1e-7, 1.9, -1.9, 2 ** 31, -(2 ** 31), 1e21, NaN, 1 / 0];
for (const radix of [undefined, 10, 0, 16, "10"]) {
    show(`parseInt in ${radix}`, ...numbers.map((number) => parseInt(number, radix)));
}

// A variable that only a generic form shares has no cell to close.
const dispose = new Function("using a = null, b = null; return 1;");
print(heat(dispose));
assertTier(dispose);
