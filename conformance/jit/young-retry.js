// A program that has built lasting data, and then turns to making cycles, has them collected long
// before its heap has doubled. So has one that makes them again after such data has died.
// flags: --tiers=baseline,optimizing

const CYCLES_PER_BATCH = 1000;
const MOST_BATCHES = 200;
const lasting = [];
const latest = { cycle: null };

function makeCycle() {
    const cycle = { self: null };
    cycle.self = cycle;
    return cycle;
}

// It gives up at about 20 MB of garbage.
function isSomeCycleCollectedSoon() {
    const watched = [];
    while (watched.length < MOST_BATCHES) {
        watched.push(new WeakRef(makeCycle()));
        for (let i = 0; i < CYCLES_PER_BATCH; i++) latest.cycle = makeCycle();
        if (watched.some((reference) => !reference.deref())) return true;
    }
    return false;
}

for (let round = 0; round < 8; round++) {
    lasting.push(Array.from({ length: 150000 }, (_, id) => ({ id })));
    if (hasJit) assertEqual(isSomeCycleCollectedSoon(), true, `round ${round}`);
}
lasting.length = 1;
// The heap notices that it has shrunk when a free list overflows, and a build with sanitizers has none.
const hasFreeLists = !std.getenv("HAS_NO_FREE_LISTS");
if (hasJit && hasFreeLists) assertEqual(isSomeCycleCollectedSoon(), true, "after the data has died");
assertTier(makeCycle);
print(lasting.length);
