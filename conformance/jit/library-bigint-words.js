// Sums, products and comparisons of BigInts, on seeded operands around the edges of words and limbs.
// flags: --tiers=none
// flags: --tiers=baseline,optimizing

let seed = 7;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % limit;
const EDGES = ["00000000", "00000000", "00000001", "7fffffff", "80000000", "ffffffff", "ffffffff"];

// Made and shown through text, so that the arithmetic under test does not check itself.
function operand(length) {
    let digits = "0x0";
    let limb = EDGES[0];
    for (let i = 0; i < length; i++) {
        const choice = random(14);
        const fresh = () => (random(65536) * 65536 + random(65536)).toString(16).padStart(8, "0");
        limb = choice < EDGES.length ? EDGES[choice] : choice < 11 ? limb : fresh();
        digits += limb;
    }
    return random(3) ? BigInt(digits) : -BigInt(digits);
}

function digest(hash, text) {
    for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
    return hash;
}

// Products take the short path up to 33 limbs.
for (const [count, least, spread] of [[12000, 0, 7], [6000, 6, 5], [1500, 0, 20], [600, 30, 7]]) {
    let hash = 0;
    for (let i = 1; i <= count; i++) {
        const a = operand(least + random(spread));
        const b = [a, -a, ~a][random(12)] ?? operand(least + random(spread));
        for (const result of [a + b, a - b, a * b, b && (a * a) % b]) {
            const text = result.toString(16);
            // Equality sees a limb too many.
            assert(result === (result < 0n ? -BigInt(`0x${text.slice(1)}`) : BigInt(`0x${text}`)), `${text} is trim`);
            hash = digest(hash, text);
        }
        hash = digest(hash, `${[a < b, a <= b, a > b, a >= b, a < 5n, -5n >= b]}`);
        if (i % (count / 10) === 0) {
            show(`${least} limbs and more`, hash);
        }
    }
}

const largest = (1n << 1048574n) - 1n + (1n << 1048574n);
for (const action of [() => largest + 1n, () => largest - 1n, () => -largest - 1n, () => -largest - 2n, () => largest * 2n]) {
    print(outcomeOf(() => action().toString(16).length));
}
