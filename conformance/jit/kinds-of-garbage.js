// Cycles that mix what the collector frees by its short way with what it leaves to the engine.
// Each holds a witness, which has to die with it, and shares parts with something that lives on.
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=collect

const makers = {
    closures(witness, shared) {
        const first = () => [second, witness, shared, `text ${shared.id}`];
        function second() {
            return first;
        }
    },
    accessors(witness, shared) {
        const cycle = {
            get self() {
                return [cycle, witness];
            },
            set self(value) {
                shared.id = value;
            },
        };
    },
    "a class of its own"(witness, shared) {
        class Local {
            held = [witness, shared];
            method() {
                return super.toString() + Local.instance;
            }
        }
        Local.instance = new Local();
    },
    "a shape of its own"(witness, shared) {
        const prototype = { witness, shared };
        prototype.heir = Object.create(prototype);
        prototype.heir[Symbol("only here")] = 10n ** 30n;
    },
    "a cell that a map's key shares"(witness, shared) {
        const map = new Map();
        const key = () => [map, witness];
        new WeakRef(key);
        map.set(key, () => [map, shared]);
    },
    "a suspended generator's open cell"(witness, shared) {
        const generator = (function* () {
            const held = [witness, shared];
            held.push(yield () => held);
            yield;
        })();
        generator.next([generator, generator.next().value]);
    },
    "a suspended async function's open cell"(witness, shared) {
        (async () => {
            const waiting = { witness, shared, read: () => waiting };
            await new Promise((resolve) => (waiting.resolve = resolve));
        })();
    },
    "mapped arguments": new Function("witness", "shared", "witness = [witness, arguments, () => witness];"),
    "a shape that grows an accessor"(witness, shared) {
        const cycle = { [`only${shared.id}`]: witness };
        cycle.self = cycle;
        if (shared.id % 64 === 0) std.gc();
        Object.defineProperty(cycle, "late", { get: () => cycle, configurable: true });
        Object.defineProperty(cycle, "self", { get: () => shared });
    },
};

// The oracle is not stressed, so nothing that is printed depends on this.
const rounds = isStressed ? 200 : 6000;
for (const [name, make] of Object.entries(makers)) {
    const survivors = [];
    const witnesses = [];
    // The cell of this variable is open while the garbage that has it is freed.
    let sum = 0;
    for (let id = 0; id < rounds; id++) {
        const shared = { id, add: () => (sum += id) };
        const witness = { filler: new Array(20).fill(id) };
        make(witness, shared);
        if (id % 50 === 0) witnesses.push(new WeakRef(witness));
        if (id % 20 === 0) survivors.push(shared);
    }
    std.gc();
    survivors.forEach((shared) => shared.add());
    const alive = witnesses.filter((reference) => reference.deref()).length;
    assertEqual(alive, 0, `the witnesses of ${name} that are alive`);
    show(name, sum / rounds / rounds > 0.02);
}

// These outlive the nursery, and die in the middle generation.
const window = new Array(rounds).fill(null);
let total = 0;
for (let id = 0; id < 40 * rounds; id++) {
    total += window[id % rounds]?.read() ?? 0;
    const cycle = { id: id % 7, read: () => cycle.id };
    window[id % rounds] = cycle;
}
assertEqual(total > 100 * rounds, true, "what was read");

// A cache lists two shapes, and is cleared because the prototype of one is dead. The other is then
// left to garbage alone, which may also have to wait for a host's finalizer.
const selfOf = (object) => object.self;
const lastingPrototype = {};
function meetTwoShapes(extra) {
    const pair = [lastingPrototype, {}].map((prototype) => {
        const object = Object.create(prototype);
        object.extra = extra;
        return (object.self = object);
    });
    heat(selfOf, (i) => [pair[i & 1]], 1000);
}
function grow(length) {
    let list = null;
    for (let i = 0; i < length; i++) list = { list };
    return list !== null;
}
heat(grow, () => [2]);
meetTwoShapes(`text ${rounds}`);
std.gc();
meetTwoShapes(std.tmpfile());
show("after shapes have died", grow(20 * rounds));
std.gc();
