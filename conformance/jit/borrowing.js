// A loaded value needs no reference of its own across a store to another property, and has one across
// any store that could free it or what it was reached from.
// flags: --tiers=baseline,optimizing

const fresh = (i) => ({ child: { leaf: { n: i } }, list: [{ n: i }], other: {} });

// Each allocates after the store, which would take over the memory of a value that had been freed.
const subjects = {
    unrelated: (o) => [o.child.leaf, (o.other = null)][0].n | 0,
    itself: (o) => [o.child.leaf, (o.child.leaf = null), (o.other = { n: -1 })][0].n,
    holder: (o) => [o.child.leaf, (o.child = null), (o.other = { n: -1 })][0].n,
    alias: (o, alias) => [o.child.leaf, (alias.child = null), (o.other = { n: -1 })][0].n,
    element: (o) => [o.list[0], (o.list[0] = null), (o.other = { n: -1 })][0].n,
    "holder of an element": (o) => [o.list[0], (o.list = null), (o.other = { n: -1 })][0].n,
    "computed key": (o, alias, key) => [o[key].leaf, (o.child = null), (o.other = { n: -1 })][0].n,
};

for (const [name, subject] of Object.entries(subjects)) {
    let total = 0;
    for (let i = 0; i < HOT_CALLS; i++) {
        const object = fresh(i);
        total += Reflect.apply(subject, undefined, [object, object, "child"]);
    }
    assertTier(subject, name);
    show(name, total);
}
if (isOptimizerUndisturbed) {
    assertEqual(jit.ir(subjects.unrelated).match(/= retain/g), null, "the retains across an unrelated store");
}
