// Spends the same time in a loop that gets inlined, and in a builtin.
function mix(seed) {
    for (let i = 0; i < 100; i++) seed = (Math.imul(seed, 1103515245) + 12345) >>> 1;
    return seed;
}
const middle = (seed) => mix(seed) ^ 1;
function outer(count) {
    let seed = 1;
    while (count--) seed = middle(seed);
    return seed;
}

const haystack = "ab".repeat(20000);
function search() {
    return haystack.toUpperCase().length;
}

function repeatFor(milliseconds, action) {
    const end = os.cputime() + milliseconds * 1000;
    while (os.cputime() < end) action();
}

repeatFor(200, () => outer(5000));
repeatFor(200, search);
print(jit.tierOf(outer), jit.stats().tiers.optimizing?.counters.calls_inlined > 0);
