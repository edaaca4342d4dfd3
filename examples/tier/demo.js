// The tier compiles the first two functions, and declines the rest.

/** @param {number} limit */
function longestCollatz(limit) {
    let longest = 0;
    for (let start = 1; start < limit; start++) {
        let steps = 0;
        for (let n = start; n !== 1; steps++) {
            n = n & 1 ? 3 * n + 1 : n >> 1;
        }
        longest = steps > longest ? steps : longest;
    }
    return longest;
}

/** @param {number} rounds */
function xorshift(rounds) {
    let state = 1;
    for (let i = 0; i < rounds; i++) {
        state ^= state << 13;
        state ^= state >>> 17;
        state ^= state << 5;
    }
    return state;
}

/** @param {number} count */
function listOf(count) {
    const list = [];
    for (let i = 0; i < count; i++) {
        list.push(i);
    }
    return list;
}

console.log(longestCollatz(100000), xorshift(5000000), listOf(10000).length);
