// Large code outlives a path that is taken now and then, but not one that is taken all the time.
// flags: --tiers=baseline,optimizing --jit filter=large

const steps = Array.from({ length: 150 }, (_, i) => `sum += list[(sum + ${i}) & 3].x;`).join("");
const large = (0, eval)(`(function large(list, isRare) {
    let sum = 0;
    ${steps}
    return isRare ? -sum : sum;
})`);
const list = [1, 2, 3, 5].map((x) => ({ x }));

show("usual", heat(large, () => [list, false]));
assertTier(large);
const compiled = topTierCount("compiled");
show("rare", heat(large, () => [list, true], 5));
assertTier(large, "the function after a few exits");
assertEqual(topTierCount("compiled"), compiled, "the count of compilations");

show("no longer rare", heat(large, () => [list, true]));
const exits = exitCount();
show("settled", heat(large, (i) => [list, i % 2 === 0]));
assertTier(large, "the function after many exits");
assertEqual(exitCount(), exits, "the count of exits");
