// Collections of only the newest objects free their cycles, and nothing that old objects reach.
// flags: --tiers=baseline,optimizing

const old = Array.from({ length: 60000 }, (_, id) => ({ id, young: null }));
const attached = new WeakMap();

function makeCycle(id) {
    const cycle = { id, elder: old[id % old.length] };
    cycle.read = () => cycle.id;
    return cycle;
}

function churn(from, to) {
    for (let id = from; id < to; id++) {
        const cycle = makeCycle(id);
        if (id % 97 === 0) cycle.elder.young = cycle;
        if (id % 101 === 0) attached.set(cycle.elder, cycle);
        // From here on only garbage holds this old object.
        if (id % 103 === 0) old[id % old.length] = { id, young: null };
    }
}

churn(0, 300000);
assertTier(churn);
const watched = new WeakRef(makeCycle(1));
churn(300000, 400000);
assertEqual(watched.deref(), undefined, "a dead cycle");

const read = (cycle) => cycle?.read() ?? 0;
print(old.reduce((sum, elder) => sum + elder.id + read(elder.young) + read(attached.get(elder)), 0));

// Those collections leave the counts of what caches hold as they were.
const call = (callee) => callee();
const holder = { callee: () => holder };
const cached = new WeakRef(holder.callee);
heat(call, () => [holder.callee]);
churn(400000, 500000);
holder.callee = null;
std.gc();
print(cached.deref());
