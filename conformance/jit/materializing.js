// An exit makes the things that escape analysis removed, as the interpreter would have had them.
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=deopt

function materializedCounts() {
    return hasJit ? jit.stats().deopt.materialized : {};
}

// `fn` allocates nothing for ints. A string makes it exit where those kinds of thing are alive.
function showMaterialized(label, kinds, fn) {
    const usual = heat(fn, (i) => [i, 2]);
    assertTier(fn, label);
    assertAllocatesNothing(fn, label);
    const before = materializedCounts();
    const surprised = outcomeOf(fn, ["a", 2]);
    const after = materializedCounts();
    print(`${label}: ${usual}; ${surprised}`);
    for (const kind of isOptimizerUndisturbed ? kinds : []) {
        assert(after[kind] > before[kind], `${label} made a ${kind}`);
    }
}

showMaterialized(
    "with",
    ["context_extension"],
    new Function("a", "b", "with ({ base: a }) { var s = a + b; return base + s; }"),
);

showMaterialized("catch", ["context_extension", "closure"], (a, b) => {
    try {
        throw a;
    } catch (error) {
        const add = () => (error += b);
        return add() + error;
    }
});

showMaterialized("nested", ["object", "array"], (a, b) => {
    const outer = { inner: { list: [b, { b }] } };
    const sum = a + b;
    return sum + outer.inner.list[0] + outer.inner.list[1].b;
});

showMaterialized("cyclic", ["object"], (a, b) => {
    const one = { other: null, b };
    one.other = { other: one };
    const sum = a + b;
    return one.other.other === one && one.other !== one ? sum + one.b : -1;
});

function bump(counter, by) {
    const sum = by + counter.count;
    counter.count = sum;
}

showMaterialized("shared between frames", ["object"], (a, b) => {
    const counter = { count: b };
    bump(counter, a);
    return counter.count;
});

function addTwice(start, by) {
    let total = start;
    const add = () => {
        total += by;
    };
    add();
    total += 1;
    add();
    return total;
}

showMaterialized("open cell of an inlined frame", ["closure", "context"], (a, b) => addTwice(b, a));

function makeAccount(balance) {
    return { read: () => balance, add: (amount) => (balance += amount) };
}

showMaterialized("closed cell of two closures", ["closure", "context"], (a, b) => {
    const account = makeAccount(b);
    account.add(a);
    return account.read();
});

showMaterialized("closure that refers to itself", ["closure"], (a, b) => {
    const self = () => self;
    const sum = a + b;
    return self() === self && sum;
});

showMaterialized("iterator", ["object", "array"], (a, b) => {
    const [first, second = 0, third = 5] = [b, a];
    const [x = a + b, y] = [undefined, b];
    return first + second + third + x + y;
});

function aliased(a, b) {
    a = b + a;
    return arguments[0] + arguments.length;
}

showMaterialized("arguments", ["object", "context"], (a, b) => aliased(a, b, 3));

// Things that no variable will read again still keep what they refer to.
function showKept(label, fn) {
    const copy = copyOf(fn);
    const run = () => {
        let reference;
        const make = () => (reference = new WeakRef((globalThis.token = {}))).deref();
        const isAlive = () => {
            globalThis.token = null;
            return reference.deref() !== undefined;
        };
        return copy(make.bind(), isAlive.bind());
    };
    const outcomes = new Set(Array.from({ length: HOT_CALLS }, run));
    assertTier(copy, label);
    show(label, ...outcomes);
}

showKept("dead object", (make, isAlive) => {
    const holder = { token: make(), count: 1 };
    return holder.count === 1 && isAlive();
});

showKept("dead object of the last iteration", (make, isAlive) => {
    let alive = true;
    for (let i = 0; i < 3; i++) {
        alive &&= i === 0 || isAlive();
        const holder = { list: [make()], other: {}, text: `${i}` };
        alive &&= holder.text !== "";
    }
    return alive;
});

showKept("dead closure", (make, isAlive) => {
    let read;
    {
        let token = make();
        read = () => token;
    }
    if (typeof read !== "function") {
        return "never";
    }
    return isAlive();
});
assertNothingDeclined();
