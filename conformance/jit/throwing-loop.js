// A loop that throws once in 100 iterations stays in the top tier, and is not compiled again.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing

const ITERATIONS = 100_000;

function failSometimes(i) {
    if (i % 100 === 0) {
        throw new RangeError("a hundredth");
    }
    return i;
}

const throwers = {
    "in the loop": "if (i % 100 === 0) throw i",
    "in a callee": "sum += failSometimes(i) & 1",
    "in a builtin": "sum += 'x'.repeat(i % 100 ? 1 : -1).length",
    "in an operation": "sum += (i % 100 ? failSometimes : null).length",
};

for (const [label, statement] of Object.entries(throwers)) {
    const loop = new Function(`
        let sum = 0, caught = 0, inTopTier = 0;
        for (let i = 0; i < ${ITERATIONS}; i++) {
            try {
                ${statement};
            } catch {
                caught++;
            }
            inTopTier += currentTier() === topTier ? 1 : 0;
        }
        return { sum, caught, inTopTier };`);
    loop();
    loop();
    const compiled = topTierCount("compiled");
    const { sum, caught, inTopTier } = loop();
    show(label, sum, caught);
    assert(inTopTier >= 0.98 * ITERATIONS, `${inTopTier} iterations are enough, ${label}`);
    // The harness itself may have become warm.
    assert(topTierCount("compiled") - compiled <= 1, `the code has settled, ${label}`);
}
