// Closures in dead cycles let go of variables whose function is still running.
// flags: --tiers=baseline,optimizing

function makeCycles(count, payload) {
    let calls = 0;
    function makeCycle(id) {
        const cycle = { id };
        cycle.read = () => (calls++, cycle.id + payload.weight);
        if (id % 1000 === 0) payload.sum += cycle.read();
    }
    for (let id = 0; id < count; id++) makeCycle(id);
    // This frees the last cycles while the cells are still open.
    std.gc();
    const late = () => ++calls;
    late();
    return calls;
}

heat(makeCycles, () => [20, { weight: 1, sum: 0 }]);
let payload = { weight: 2, sum: 0 };
print(makeCycles(100000, payload), payload.sum);
assertTier(makeCycles);

// A cell that had kept a count would keep this alive.
const watched = new WeakRef(payload);
payload = null;
print(watched.deref());

function outliveSibling() {
    let shared = "before";
    const survivor = () => shared;
    (() => {
        const cycle = { write: () => (shared = cycle) };
    })();
    std.gc();
    shared = "after";
    return survivor;
}
print(outliveSibling()());
