// Caches and compiled code let go of otherwise dead objects at the next collection.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

// Each site outlives the object that it has cached. `make` returns that object, and the argument
// through which the site meets it.
const cases = {
    closure: {
        site: (fn) => fn(),
        make() {
            const held = { value: 1 };
            return [held, () => held.value];
        },
    },
    prototype: {
        site: (object) => object.inherited,
        make() {
            const prototype = { inherited: 2 };
            return [prototype, Object.create(prototype)];
        },
    },
    method: {
        site: (object) => object.method(),
        make() {
            const method = () => 3;
            return [method, Object.create({ method })];
        },
    },
    getter: {
        site: (object) => object.computed,
        make() {
            const get = () => 4;
            return [get, Object.create(Object.defineProperty({}, "computed", { get }))];
        },
    },
    constructor: {
        site: (Class) => new Class().field,
        make() {
            class Temporary {
                field = 5;
            }
            return [Temporary, Temporary];
        },
    },
    instanceof: {
        site: (Class) => ({}) instanceof Class,
        make() {
            function Temporary() {}
            return [Temporary.prototype, Temporary];
        },
    },
};

// What is made here is dead once it returns.
function cacheAndForget(label, site, make, kinds) {
    const made = Array.from({ length: kinds }, make);
    print(`${label}: ${heat(site, (i) => [made[i % kinds][1]], 2 * HOT_CALLS)}`);
    assertTier(site, label);
    return made.map(([watched]) => new WeakRef(watched));
}

for (const [name, { site, make }] of Object.entries(cases)) {
    for (const kinds of [1, 3, 20]) {
        const label = `${name} of ${kinds} kinds`;
        const copy = copyOf(site);
        const references = cacheAndForget(label, copy, make, kinds);
        gc();
        const survivors = references.filter((reference) => reference.deref());
        assertEqual(survivors.length, 0, `the number of survivors, for a ${label},`);
        print(`afterwards: ${outcomeOf(copy, [make()[1]])}`);
    }
}
