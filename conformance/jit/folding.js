// What is concluded from an int's range holds only while the check that made it an int stays.
// flags: --tiers=baseline,optimizing

const MOST = 2 ** 31 - 1;
const bodies = [
    "const q = a / b; return Math.floor(q) === q;",
    "return a / b === ((a / b) | 0);",
    "const q = a / b; return q !== q;",
    "return a + b > 2147483647;",
    "return a * b <= 2147483647 ? 1 : 2;",
    "const sum = a + b; return sum > 2147483647 ? -1 : sum | 0;",
    "return (a >>> 0) - 1 < 2147483647;",
    "return (b > 1 ? a >>> 0 : 1) < 2147483648;",
    "return Math.max(a / b, 0) % 1;",
    "return Math.max(a / b, 0) * 0;",
    "return (a + b + a + a + a + a + a + a + a + 4503599627370495) & 255;",
    "const bits = new Float64Array([-((a - 4) / (b - 2))]); return new Uint32Array(bits.buffer)[1];",
];
for (const body of bodies) {
    showSurprises(body, new Function("a", "b", body), () => [4, 2], fixed([1, 2], [0, 0], [MOST, 5], [-1, 2]));
}

// The second copy of the loop inherits the first one's guess, and so a phi that it does not need.
function addUp(number, forgets, count) {
    let sum = 0.5;
    for (let i = 0; i < count; i++) {
        if (!forgets) sum += number;
        else if (i === 1) number = null;
    }
    return sum;
}
const relay = (number, forgets, count) => addUp(number, forgets, count);
const twice = (count) => relay(1.5, true, count) + relay(1.5, false, count);
const sums = new Set(Array.from({ length: 2 * HOT_CALLS }, () => outcomeOf(twice, [3])));
assertTier(twice);
print(...sums);
