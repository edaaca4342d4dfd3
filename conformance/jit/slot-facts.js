// Baseline code skips the check of a slot that is past its dead zone, and the release of one that
// holds nothing counted. Neither may be skipped where some path says otherwise.
// flags: --tiers=baseline
// flags: --tiers=baseline --stress=eager
// flags: --tiers=baseline --stress=osr
// flags: --tiers=baseline,optimizing --stress=eager,deopt

const CALLS = 120;
const WAYS = 4;
const references = [];

function token(n = 0) {
    const object = { n, [Symbol.dispose]: Object };
    references.push(new WeakRef(object));
    return object;
}

function failIf(condition) {
    if (condition) {
        throw new RangeError("on purpose");
    }
}

// Shows each way through the function, and how many tokens outlived the calls.
function check(label, fn, run = fn) {
    if (hasJit && !isStressed) {
        jit.compile(fn, "baseline");
    }
    heat(run, (i) => [i % WAYS], CALLS);
    assert(!hasJit || hasOptimizer || jit.tierOf(fn) === "baseline", `${label} has baseline code`);
    const outcomes = Array.from({ length: WAYS }, (_, way) => outcomeOf(run, [way]));
    const survivors = references.splice(0).filter((reference) => reference.deref());
    print(`${label}: ${outcomes.join("; ")}; ${survivors.length} left`);
}

const subjects = {
    "read early"(way) {
        if (way === 1) return late;
        if (way === 2) late = token();
        if (way === 3) return typeof late;
        let late = token(1);
        return late;
    },
    "own initializer"(way) {
        const value = way & 1 ? value : token(way);
        return value;
    },
    "dead again in each round"(way) {
        let last;
        for (let i = 0; i < 3; i++) {
            if (i === way) last = inner;
            const inner = token(i);
            last = inner;
        }
        return last;
    },
    "skipped by a case"(way) {
        switch (way) {
            case 0:
                let shared = token(1);
            case 1:
                shared = token(shared.n + 1);
                break;
            case 2:
                shared = token();
        }
        return way;
    },
    "skipped in a later round"(way) {
        const seen = [];
        for (const step of [0, way, 0]) {
            switch (step) {
                case 0:
                    const made = token(seen.length);
                case 1:
                    seen.push(made);
                    continue;
                case 2:
                    break;
                default:
                    seen.push(typeof made);
            }
        }
        return seen;
    },
    "written on one path"(way) {
        var value;
        if (way & 1) value = token(1);
        if (way & 2) value = token(2);
        value = token(value?.n);
        return value;
    },
    "written in an earlier round"(way) {
        do {
            var value = token(way);
        } while (way--);
        return value;
    },
    "grown in place"(way) {
        var text, number;
        text += way;
        text += "x".repeat(way);
        number++;
        const before = [text, number];
        text = number = token();
        return before;
    },
    "argument written"(way, other) {
        other = token(1);
        if (way) other = token(2);
        way = other;
        return way;
    },
    "written before a throw"(way) {
        var value;
        try {
            failIf(way === 1);
            value = token(1);
            failIf(way === 2);
        } catch {
            value = token(2);
        }
        return value;
    },
    "check that was caught"(way) {
        for (let i = 0; i < 2; i++) {
            try {
                if (way & 1) late;
            } catch {
                if (way & 2) return late;
            }
        }
        const late = token();
        return late;
    },
    "written by a finally block"(way) {
        var value;
        out: {
            try {
                if (way === 1) break out;
                failIf(way === 2);
            } finally {
                value = token(1);
            }
            value = token(2);
        }
        value = token(value.n);
        return value;
    },
    "read by a finally block"(way) {
        switch (way) {
            case 0:
                let value = token(1);
            default:
                try {
                    if (way === 1) break;
                    failIf(way === 2);
                } finally {
                    way = value;
                }
        }
        return way;
    },
    "written by a closure"(way) {
        var value;
        (() => (value = token(1)))();
        value = token(2);
        const read = () => late;
        if (way & 1) read();
        const late = value;
        return read();
    },
    "written by eval"(way) {
        var value;
        eval(way & 1 ? "value = token(1)" : way ? "late" : "");
        value = token(2);
        let late = value;
        return late;
    },
    "written through with"(way) {
        var value;
        with (way & 1 ? { value: 0, late: 0 } : {}) {
            value = token(1);
            if (way & 2) late = token(2);
        }
        value = token(3);
        let late = value;
        return late;
    },
    "written through arguments"(way) {
        arguments[0] = token(way);
        way = token(way.n);
        return arguments[0];
    },
    defaults: (way, first = way & 1 ? second : token(1), second = token(2)) => [first, second],
    // ESLint cannot parse this one.
    using: copyOf(`(way) => {
        for (let i = 0; i < 2; i++) {
            using first = token(1), second = (failIf(way === 1), way === 2 && i ? second : token(2));
            if (way === 3) return [first, second];
        }
    }`),
};

for (const [label, subject] of Object.entries(subjects)) {
    check(label, subject);
}

class Derived extends Object {
    constructor(way) {
        for (let i = 0; i < way; i++) {
            if (i < 2 && way !== 3) super();
            this.held = token(i);
        }
    }
}
check("this", Derived, (way) => new Derived(way));

function* rounds(way) {
    var held;
    for (let i = 0; i < 3; i++) {
        try {
            held = token(yield i);
        } catch {
            held = token(-1);
            if (way === 2) yield late;
        }
        const late = held;
        yield late;
    }
}
check("generator", rounds, (way) => {
    const generator = rounds(way);
    const steps = [generator.next(), generator.next(1), generator.next()];
    steps.push(way === 3 ? generator.return(2) : way ? generator.throw(3) : generator.next(4));
    return steps.map((step) => step.value);
});

// Slots on both sides of the last that has a bit.
for (const size of [61, 62, 63, 64]) {
    const padding = Array.from({ length: size }, (_, i) => `v${i} = ${i}`).join(", ");
    const text = `(way) => {
        let ${padding};
        for (let i = 0; i < 2; i++) {
            if (i && way === 1) return late;
            let late = token(v0);
            if (way === 2) late = token(1);
        }
    }`;
    check(`${size} more slots`, copyOf(text));
}

// A write in the innermost loop takes a sweep to get out of each level, and sweeps are limited.
for (const depth of [2, 8, 9, 10, 14]) {
    let body = "if (way & 1) value = token(1);";
    for (let level = 0; level < depth - 1; level++) {
        body = `for (var i${level} = 0; i${level} < 1; i${level}++) { ${body} }`;
    }
    const text = `(way) => {
        var value;
        for (var round = 0; round < 2; round++) {
            if (round) return (value = token(2));
            ${body}
        }
    }`;
    check(`${depth} loops`, copyOf(text));
}

// A frame comes in from the interpreter, and back from optimized code, with its slots in use.
const entered = copyOf((rounds) => {
    const unread = token(1);
    var held = token(2);
    let sum = 0;
    let tier;
    for (let i = 0; i < rounds; i++) {
        const step = i < rounds - 3 ? 1 : "a";
        const made = i % 1000 ? null : token(i);
        if (made) held = made;
        sum += step;
        tier = currentTier();
    }
    assert(!hasJit || hasOptimizer || tier === "baseline", "the loop ends in baseline code");
    return [sum, held];
});
show("entered", outcomeOf(entered, [HOT_ITERATIONS]), references.filter((each) => each.deref()).length);
assert(!hasJit || jit.stats().tiers.baseline.compiled > 0, "baseline code was made");
assert(!hasOptimizer || exitCount() > 0, "optimized code exited");
assertNothingDeclined();
