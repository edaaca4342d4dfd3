// Long division of BigInts, on seeded operands whose words are often at the edges of their range.

let seed = 1;
const random = (limit) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % limit;
const EDGES = [0n, 0n, 1n, 2n, 0x7fffffffn, 0x80000000n, 0x80000001n, 0xfffffffen, 0xffffffffn, 0xffffffffn];

function operand(length) {
    let value = 0n;
    let limb = 0n;
    for (let i = 0; i < length; i++) {
        const choice = random(16);
        limb = choice < EDGES.length ? EDGES[choice] : choice < 13 ? limb : BigInt(random(65536) * 65536 + random(65536));
        value = (value << 32n) | limb;
    }
    return random(2) ? -value : value;
}

// The short path ends at 260 limbs of 32 bits.
for (const [count, least, spread] of [[20000, 1, 8], [4000, 4, 30], [300, 256, 8]]) {
    let hash = 0n;
    for (let i = 1; i <= count; i++) {
        const length = least + random(spread);
        const divisor = operand(1 + random(length + 1)) || 1n;
        const multiple = divisor * operand(1 + random(4));
        for (const dividend of [operand(length), multiple + BigInt(random(3) - 1)]) {
            const quotient = dividend / divisor;
            const rest = dividend % divisor;
            assert(quotient * divisor + rest === dividend, `${dividend} / ${divisor} adds up`);
            const order = BigInt((rest < divisor) + 2 * (quotient >= rest) + 4 * (rest === 0n));
            hash = BigInt.asUintN(64, hash * 31n + order + (quotient ^ (quotient >> 61n)) + (rest ^ (rest >> 59n)));
        }
        if (i % (count / 10) === 0) {
            show(`${least} limbs and more`, hash);
        }
    }
}

const powers = [31n, 32n, 63n, 64n, 127n, 128n, 191n, 192n].flatMap((bits) => [1n << bits, -(1n << bits), (1n << bits) - 1n]);
for (const dividend of [0n, ...powers]) {
    print([0n, 1n, -1n, ...powers].map((divisor) => outcomeOf(() => [dividend / divisor, dividend % divisor])).join());
}
