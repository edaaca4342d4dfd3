// Optimized code calls or inlines a `next` that script has written, and keeps to the protocol.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

// `odd` stands in for the third result. The log shows whether the iterator was closed.
globalThis.Counter = class {
    constructor(end, odd) {
        this.count = 0;
        this.end = end;
        this.odd = odd;
        this.log = "";
    }

    [Symbol.iterator]() {
        return this;
    }

    next() {
        const value = this.count++;
        if (value === 2 && this.odd) {
            if (this.odd === "throw") {
                throw "from next";
            }
            return this.odd(this);
        }
        return { value, done: value >= this.end };
    }

    return() {
        this.log += "closed";
        return {};
    }
};

function fail() {
    throw "from a call";
}

const noting = (counter, name, value) => () => ((counter.log += name), value);
const accessors = (done, value) =>
    Object.defineProperties({}, { done: { get: done }, value: { get: value } });

const oddResults = {
    throws: "throw",
    "calls what throws": fail,
    "reads from null": (counter) => counter.none.value,
    primitive: () => 1,
    empty: () => ({}),
    reversed: () => ({ done: false, value: 0.5 }),
    truthy: () => ({ value: 1, done: "yes" }),
    "object as done": () => ({ value: 1, done: {} }),
    falsy: () => ({ value: "text", done: NaN }),
    inherited: () => Object.create({ value: 7, done: false }),
    getters: (counter) => accessors(noting(counter, "done", false), noting(counter, "value", 9)),
    "getters at the end": (counter) => accessors(noting(counter, "done", true), fail),
    "failing done": () => accessors(fail, fail),
    "failing value": () => accessors(() => false, fail),
    proxy: (counter) => new Proxy({}, { get: (target, name) => void (counter.log += name) }),
    "changes next": (counter) => ((counter.next = fail), { value: 2, done: false }),
    traced: () => ({ value: new Error().stack.match(/at \S+/g).slice(0, 3).join(), done: false }),
    collects: () => (gc(), { value: 2, done: false }),
};

const consumers = {
    sum(counter) {
        let total = 0;
        try {
            for (const value of counter) {
                total += value;
            }
        } catch (error) {
            total += ` ${error}`;
        }
        return [total, counter.log];
    },
    leave(counter) {
        try {
            for (const value of counter) {
                if (value === 3) {
                    break;
                }
            }
        } catch (error) {
            counter.log += error;
        }
        return [counter.count, counter.log];
    },
    throwInBody(counter) {
        try {
            for (const value of counter) {
                if (value === 3) {
                    throw "from the body";
                }
            }
        } catch (error) {
            counter.log += error;
        }
        return counter.log;
    },
    destructure(counter) {
        try {
            const [first, , third = "default", fourth] = counter;
            return [first, third, fourth, counter.log];
        } catch (error) {
            return [error, counter.log];
        }
    },
    rest(counter) {
        try {
            const [first, ...others] = counter;
            return [first, others, counter.log];
        } catch (error) {
            return [error, counter.log];
        }
    },
};

const surprises = [
    ...Object.values(oddResults).map((odd) => {
        // A collection at each call would take too long.
        let calls = 0;
        return () => [new Counter(5, odd === oddResults.collects && ++calls > 2 ? undefined : odd)];
    }),
    () => [new Counter(1)],
    () => [new Counter(4.5)],
    () => [Object.assign(new Counter(5), { next: () => ({ done: true }) })],
    () => [Object.assign(new Counter(5), { next: class {} })],
    () => [Object.assign(new Counter(5), { next: 1 })],
    () => [[1, 2, 3, 4]],
    () => [new Set([1, 2, 3, 4])],
];

// With a fresh `next` for each, what one case has taught it does not spoil the next case's guesses.
const source = String(Counter);
for (const [name, consumer] of Object.entries(consumers)) {
    for (const [index, surprise] of surprises.entries()) {
        globalThis.Counter = copyOf(source);
        const usual = () => [new Counter(5)];
        const text = `function ${consumer}`;
        const copy = copyOf(text);
        const before = heat(copy, usual);
        assertTier(copy, name);
        const surprised = outcomeOf(copy, surprise());
        print(`${name} ${index}: ${before}; ${surprised}; ${heat(copy, surprise, HOT_CALLS / 2)}`);
    }
}

// A `next` that always throws at its end, to a handler in the same graph.
function drain(iterator) {
    let total = 0;
    try {
        for (const value of iterator) {
            total += value;
        }
    } catch (error) {
        total += error;
    }
    return [total, iterator.log];
}
globalThis.Counter = copyOf(source);
show("always throws", heat(drain, () => [new Counter(5, "throw")]));
assertTier(drain);

globalThis.Counter = copyOf(source);
const sum = copyOf(`function ${consumers.sum}`);
heat(sum, () => [new Counter(50)]);
if (isOptimizerUndisturbed) {
    const steps = jit.ir(sum).match(/= (generic|call) .*(next|step).*/g);
    assertEqual(steps, null, "what is called for a step");
}
assertNothingDeclined();
