// Numbers and dates as text, and BigInt arithmetic around each size at which its method changes.

let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;

// Stands for a text that is too long to print.
function digest(text) {
    let hash = 0;
    for (let i = 0; i < text.length; i++) {
        hash = (hash * 31 + text.charCodeAt(i)) | 0;
    }
    return `${text.length}:${hash}`;
}

const numbers = [0, -0, 0.5, 1.5, 2.5, -2.5, 1.005, -0.0001, 0.125, 2 ** 52, 2 ** 52 - 0.5, 1e21];
numbers.push(2 ** -16, 2 ** -64, 5e-324, 18446.744073709553, NaN, 2 ** 31, -(2 ** 40));
for (let i = 0; i < 400; i++) {
    numbers.push((random(2e9) - 1e9) / [1, 8, 1000, 7, 1e-6, 3e15][i % 6]);
}
for (const number of numbers) {
    const texts = [0, 1, 2, 7, 15, 16].map((places) => number.toFixed(places));
    show(String(number), texts, texts.map(Number));
}
const texts = "-0|-0.0|007|1.|.5|1.5.2|1e3|1E|0x1f|0b11|1_0|1n|12px| 1 |1 2|-|+1|-Infinity|1.5é|0.3";
for (const text of [...texts.split("|"), "999999999999999", "9007199254740993", "0.000000000000001"]) {
    show(text, Number(text), parseFloat(text), parseInt(text));
}

for (const time of [0, -1, 1.7e12 + 45, -62167219200000, -62167219200001, 253402300799999, 8.64e15, NaN]) {
    const date = new Date(time);
    show("date", outcomeOf(() => date.toISOString()), date.toJSON(), date.toUTCString());
}

const bigints = [0n, 1n, -1n, 5n, 64n, 127n];
for (const bits of [31n, 32n, 63n, 64n, 95n, 96n, 127n, 128n, 200n]) {
    bigints.push(2n ** bits, 2n ** bits - 1n, -(2n ** bits), -(2n ** bits) - 1n);
}
for (let digits = 7; digits < 150; digits += 11) {
    const text = Array.from({ length: digits }, () => random(16).toString(16)).join("");
    bigints.push(BigInt(`0x${text}`) * (digits % 3 ? 1n : -1n));
}
const operators = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
for (const operator of operators) {
    const apply = new Function("a", "b", `return a ${operator} b`);
    const isShift = operator.length === 2;
    for (const left of bigints) {
        const rights = bigints.filter((right) => !isShift || (right > -200n && right < 200n));
        // Equal numbers must also have equal limbs, which a Set compares.
        const isCanonical = (result) => new Set([BigInt(String(result))]).has(result);
        const results = rights.map((right) => outcomeOf(() => [apply(left, right)].filter(isCanonical)));
        print(left, operator, digest(results.join()));
    }
}
for (const width of [0, 1, 8, 31, 32, 33, 63, 64, 65, 128]) {
    print(bigints.map((value) => [BigInt.asUintN(width, value), BigInt.asIntN(width, value)]));
}
show("mixed", outcomeOf(() => 2n ** 40n + 1), 2n ** 40n + "", outcomeOf(() => (2n ** 40n) >>> 1n));
