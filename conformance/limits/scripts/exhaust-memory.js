// Runs hot code into the memory limit in several ways, catches that, and goes on.

class Link {
    constructor(next) {
        this.next = next;
    }
}

const growers = {
    literals: (kept) => ({ kept, more: 1 }),
    instances: (kept) => new Link(kept),
    arrays: (kept) => [kept, 1, 2],
    closures: (kept) => () => kept,
    elements(kept = []) {
        kept.push(0.5);
        return kept;
    },
    strings(kept = []) {
        kept[kept.length] = `text ${kept.length}`;
        return kept;
    },
};

for (const [name, grow] of Object.entries(growers)) {
    const fill = new Function("grow", "count", "for (var kept; count--; ) kept = grow(kept)");
    for (let i = 0; i < 2500; i++) {
        Reflect.apply(fill, undefined, [grow, 10]);
    }
    if (globalThis.jit && jit.tierOf(fill) !== jit.tiers().at(-1)) {
        throw new Error(`${name} is not in the top tier`);
    }
    try {
        fill(grow, 1e8);
        print(`${name}: no limit`);
    } catch (error) {
        // The engine throws null when it has no room for the error either.
        print(`${name}: ${error ?? "InternalError: out of memory"}`);
    }
    gc();
}
print("recovered", new Array(10000).fill(1).length);
