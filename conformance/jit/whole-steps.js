// Baseline code loads fields, calls and releases through shared stubs. Each way out of them must
// release what the frame owns, once, and nothing that it borrows.
// flags: --tiers=baseline
// flags: --tiers=baseline --stress=eager
// flags: --tiers=baseline --jit perf-map=on

const CALLS = 20;
const list = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join(", ");

const references = [];

function watched(object) {
    references.push(new WeakRef(object));
    return object;
}

// Counts the watched objects that are still alive, and forgets them all.
const takeSurvivors = () => references.splice(0).filter((reference) => reference.deref()).length;

// The threshold grows with the number of functions, so this does not wait for it.
function compiled(fn) {
    if (hasJit) {
        jit.compile(fn, "baseline");
    }
    return fn;
}

function check(label, fn, makeArguments) {
    const outcome = heat(compiled(fn), makeArguments, CALLS);
    assertTier(fn, label);
    show(label, outcome, takeSurvivors());
}

const token = (n = 0) => watched({ n });
const count = (...values) => values.length;

function fail() {
    throw new RangeError("on purpose");
}

function describeThis() {
    "use strict";
    return typeof this;
}

for (const { prototype } of [String, Number, Boolean, Symbol, BigInt]) {
    Object.defineProperty(prototype, "field", { get: describeThis });
    prototype.method = describeThis;
}

const inherited = { field: { n: 1 }, method: describeThis };
const accessors = (get) => Object.defineProperties({}, { field: { get }, method: { get } });
const withGetters = accessors(() => watched(() => 2));
const withFailingGetters = accessors(fail);
const receivers = {
    own: () => watched({ field: token(3), method: watched(() => 4) }),
    inherited: () => watched(Object.create(inherited)),
    missing: () => token(),
    "many shapes": (i) => watched({ [`key${i % 9}`]: 0, field: token(5), method: count }),
    getter: () => watched(Object.create(withGetters)),
    "failing getter": () => watched(Object.create(withFailingGetters)),
    proxy: () => watched(new Proxy({}, { get: () => watched(() => 6) })),
    string: (i) => `text ${i}`,
    double: () => 1.5,
    bigint: (i) => 2n ** 80n + BigInt(i),
    symbol: () => Symbol("fresh"),
    null: () => null,
    mixed: (i) => [receivers.own, receivers.string, receivers.null][i % 3](i),
};

const loads = {
    borrowed: (make, i, o) => o.field,
    shared: (make, i, o) => [o][0].field,
    last: (make, i) => make(i).field,
    "borrowed method": (make, i, o) => o.method(),
    "last method": (make, i) => make(i).method(),
    updated: (make, i) => typeof (make(i).field ??= token()),
    tested: (make, i) => (make(i).field ? !make(i) : !make(i).method),
    "over borrowed": (make, i, o, kept) => count(kept, "text", kept, o.field, kept, o.field),
    "over owned": (make, i, o, kept) => count(token(), kept, token(), make(i).field),
    // The first statement leaves pointers in the slots that the operands then skip.
    "over stale": (make, i, o, kept) => {
        count(token(), token(), token(), token());
        return [kept, kept, kept, kept, o.field].length;
    },
    "over a slow sum": (make, i, o, kept) => {
        const text = `${i}`;
        return [kept, text + inherited.field.n + text, kept, o.field].length;
    },
    "first in a try": (make, i, o, kept) => {
        try {
            return [kept, o.field].length;
        } catch (error) {
            return [error.name, kept.n];
        }
    },
    "in an iteration": (make, i, o, kept) => {
        for (const item of watched([token(), token()])) {
            try {
                return [item, kept, o.field].length;
            } finally {
                kept.n += o.method.length;
            }
        }
    },
};

for (const [site, load] of Object.entries(loads)) {
    for (const [kind, make] of Object.entries(receivers)) {
        check(`${site}, ${kind}`, copyOf(load), (i) => [make, i, make(i), token(7)]);
    }
}

// The operands lie on both sides of what one mask covers.
const callees = { returning: count, throwing: fail, native: Array, "no function": 1, object: {} };
for (const size of [0, 29, 30, 31, 32, 33, 70]) {
    const operands = list(size, (i) => (i % 3 ? "token()" : i % 2 ? "kept" : '"text"'));
    for (const call of ["pick()", "watched({ callee }).callee", "new (pick())"]) {
        const text = `(callee, pick, kept) => [kept, ${call}(${operands})].length`;
        const fn = compiled(copyOf(text));
        heat(fn, () => [Array, () => Array, {}], CALLS);
        assertEqual(takeSurvivors(), 0, `what outlives ${call} of ${size}`);
        for (const [kind, callee] of Object.entries(callees)) {
            const outcome = outcomeOf(fn, [callee, () => callee, token()]);
            show(`${call} ${size} ${kind}`, outcome, takeSurvivors());
        }
        assertTier(fn, `${call} of ${size}`);
    }
}

for (const size of [2, 3, 31, 32, 33, 34, 35, 65]) {
    const slots = list(size, (i) => `v${i} = ${i % 4 === 1 ? "kept" : i % 4 === 2 ? i : "token()"}`);
    const text = `(kept, assigned) => { var ${slots}; assigned = token(8); return v${size - 1}; }`;
    check(`${size} slots`, copyOf(text), () => [token(9), token()]);
}

const truths = [0.5, -0, NaN, 5e-324, -Infinity, "", "a", 0n, 2n ** 70n, Symbol.iterator, {}, null];
check(
    "truth",
    copyOf((values) => {
        let digits = "";
        for (let i = 0; i < values.length; i++) {
            const value = values[i];
            digits += (value ? 1 : 0) + (values[i] ? 2 : 0) + !token();
        }
        return digits;
    }),
    () => [truths],
);

// The tier goes away under a call or a getter, with operands beneath and among its own.
function swap(leaves, throws) {
    if (leaves && hasJit) {
        jit.use([]);
    }
    return throws ? fail() : token(10);
}

const swapping = {
    call: (a, b, kept) => [kept, token(), swap(a, b, kept, token()), kept],
    "long call": `(a, b, kept) => [kept, swap(a, b, ${list(35, () => "token()")})]`,
    construction: (a, b, kept) => [kept, new swap(a, b, token())],
    getter: (a, b, kept) => [kept, "text", watched(accessors(() => swap(a, b))).field, kept],
    conversion: (a, b, kept) => [kept, kept.n - watched({ valueOf: () => swap(a, b).n }), kept],
};

for (const [name, subject] of Object.entries(swapping)) {
    for (const throws of [false, true]) {
        const fn = copyOf(subject);
        check(name, fn, () => [false, false, token(11)]);
        const outcome = outcomeOf(fn, [true, throws, token(12)]);
        assertTier(fn, `${name} after the swap`, "interpreter");
        show(`swap in a ${name}`, outcome, takeSurvivors());
        if (hasJit) {
            jit.use(tiersInUse);
        }
    }
}

// The stubs store the position, which a trace shows.
function traced(o) {
    const field = o.field;
    return [field, o.method(), o.n - 1];
}

const place = () => new Error().stack.match(/at traced .*:(\d+:\d+)/)[1];
const places = [];
const note = () => places.push(place());
heat(compiled(traced), () => [{ field: 1, method: count, n: 1 }], CALLS);
traced(Object.defineProperty({ method: note, n: { valueOf: note } }, "field", { get: note }));
show("places", places);
assertTier(traced);
assertNothingDeclined();

if (execArgv.includes("perf-map=on")) {
    os.remove(`/tmp/perf-${os.getpid()}.map`);
}
