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

// What a phi merges or carries round a loop is borrowed on the same terms.
const chain = (i) => ({ n: i, next: { n: 1, next: { n: 2, next: null } }, side: { n: 3 } });
const merging = {
    chosen: (o, i) => (i & 1 ? o.next : o.side).n | 0,
    "chosen and dropped": (o, i) =>
        [i & 1 ? o.next : o.side, (o.next = o.side = null), (o.other = { n: -1 })][0].n,
    "from two makers": (o, i) => [i & 1 ? chain(i).next : chain(-i).side, chain(7)][0].n,
    walked(o) {
        let sum = 0;
        for (let link = o.next; link; link = link.next) sum += link.n;
        return sum;
    },
    "walked and cut"(o) {
        let sum = 0;
        for (let link = o.next; link; link = link.next) {
            o.next = null;
            o.other = { n: -1, next: null };
            sum += link.n;
        }
        return sum;
    },
    "walked by another name and cut"(o) {
        let link = o.next;
        for (let i = 0; i < 3; i++) {
            o.side = { n: i, next: null };
            o.other = { n: link.n, next: null };
            link = o.side;
        }
        return o.other.n;
    },
};

for (const [name, subject] of Object.entries(merging)) {
    let total = 0;
    for (let i = 0; i < HOT_CALLS; i++) total += Reflect.apply(subject, undefined, [chain(i), i]);
    assertTier(subject, name);
    show(name, total);
}
if (isOptimizerUndisturbed) {
    assertEqual(jit.ir(merging.chosen).match(/= retain/g), null, "the retains of a choice");
    assertEqual(jit.ir(merging.walked).match(/= retain/g), null, "the retains of a walk");
}
