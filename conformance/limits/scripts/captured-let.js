// Two captured variables, of which only one can still change. It runs as a script or as a module.

function makeClosures() {
    let final = 1;
    let assigned = 2;
    return {
        readFinal: () => final,
        readAssigned: () => assigned,
        assign: (value) => (assigned = value),
    };
}

function loadsFoldedIn(reader) {
    const count = () => jit.stats().tiers.optimizing.counters.context_loads_folded;
    for (let i = 0; i < 100; i++) {
        reader();
    }
    const before = count();
    jit.compile(reader, "optimizing");
    return count() - before;
}

Object.assign(globalThis, makeClosures(), { loadsFoldedIn });
