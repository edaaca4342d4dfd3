// A module's variables fold once nothing can store to them, also where they are imported.
// flags: --tiers=baseline,optimizing

const foldCount = () => (hasJit ? jit.stats().tiers.optimizing.counters.context_loads_folded : 0);

runAsync(async () => {
    const { readers, change } = await import("./support/importer.mjs");
    for (const [name, read] of Object.entries(readers)) {
        const before = foldCount();
        const first = heat(read);
        assertTier(read, name);
        const hasFolded = /= constant int imm=41/.test(hasJit ? jit.ir(read) : "");
        assert(!hasJit || hasFolded === name.startsWith("fixed"), `${name} folds if it is fixed`);
        assert(!hasFolded || foldCount() > before, `the fold of ${name} is counted`);
        print(name, first);
    }
    change();
    show("changed", ...Object.values(readers).map((read) => read()));
    show("stored in a loop", (await import("./support/finally-loop.mjs")).readings);
});
