// A site stays right while it meets one kind of receiver or callee, then a few, then many.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const KINDS = 40;

// Each kind has `x` at another index, and every fourth inherits it or computes it.
function makeReceiver(kind) {
    const prototype = {
        name() {
            return kind;
        },
    };
    const receiver = Object.create(prototype);
    for (let i = 0; i < kind; i++) {
        receiver[`padding${i}`] = i;
    }
    if (kind % 4 === 2) {
        prototype.x = kind;
    } else if (kind % 4 === 3) {
        let hidden = kind;
        Object.defineProperty(prototype, "x", {
            get: () => hidden,
            set: (value) => (hidden = value + 1),
        });
    } else {
        receiver.x = kind;
    }
    return receiver;
}

const sites = {
    load: (receiver) => receiver.x,
    missing: (receiver) => receiver.padding5 ?? -1,
    store: (receiver, i) => ((receiver.x = i), receiver.x),
    add: (receiver, i) => {
        const child = Object.create(receiver);
        child.x = i;
        return Object.keys(child).length + child.x;
    },
    method: (receiver) => receiver.name(),
    keyed: (receiver, i) => receiver[i % 2 ? "x" : "padding0"] ?? -1,
    in: (receiver) => Number("padding2" in receiver),
};

for (const [label, site] of Object.entries(sites)) {
    const receivers = Array.from({ length: KINDS }, (_, kind) => makeReceiver(kind));
    const sums = [1, 2, 4, 8, KINDS].map((kinds) => {
        let sum = 0;
        for (let i = 0; i < 2 * HOT_CALLS; i++) {
            sum = (sum * 31 + Reflect.apply(site, null, [receivers[i % kinds], i])) | 0;
        }
        assertTier(site, `${label} after ${kinds} kinds`);
        return sum;
    });
    show(label, sums);

    // By now the shared cache has an answer for each receiver, which these changes make wrong.
    delete receivers[1].x;
    Object.getPrototypeOf(receivers[2]).x = "changed";
    Object.freeze(receivers[4]);
    Object.setPrototypeOf(receivers[6], { x: "other", name: () => "other", padding5: "inherited" });
    Object.defineProperty(receivers[8], "x", { get: () => "computed" });
    print(receivers.slice(0, 10).map((receiver) => outcomeOf(site, [receiver, 1])));
}

// A site of many shapes tries the index that most had. Anything else there must not pass for it.
const kinds = Array.from({ length: 12 }, (_, k) => () => ({ first: k, length: k, [`only${k}`]: 0 }));
const firstOf = (node) => node.first;
let firsts = 0;
for (let i = 0; i < HOT_CALLS; i++) firsts += Reflect.apply(firstOf, undefined, [kinds[i % 12]()]);
assertIrHas(firstOf, /load_typed/, "a load from many shapes");
const emptied = kinds[0]();
delete emptied.first;
const strangers = [
    {},
    emptied,
    { other: 1, first: 2 },
    {
        get first() {
            return "got";
        },
    },
    Object.create({ first: "inherited" }),
    new Proxy({ first: 1 }, { get: () => "trapped" }),
    Object.freeze({ first: "frozen" }),
    [],
];
show("many shapes", firsts, strangers.map(firstOf));
const retype = (node) => [node.first, (node.first = "new"), node.first, delete node.first, node.first];
show("many shapes, changed", heat(retype, (i) => [kinds[i % 12]()]));
