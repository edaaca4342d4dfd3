// A frame that compiled code has suspended goes on rightly, whatever has happened to it meanwhile.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr
// flags: --tiers=baseline,optimizing --stress=swap

globalThis.lastTier = undefined;

// Each keeps a number, an object, an open cell and operands across its suspensions.
function* generator(step) {
    let total = 0;
    const box = { count: 0 };
    const read = () => total;
    try {
        for (;;) {
            const pair = [box.count++, step];
            lastTier = currentTier();
            total = (total + pair[1] + (yield read())) % 1000;
            box.last = pair;
        }
    } catch (error) {
        yield [error, read(), box];
    } finally {
        yield ["closes", total, box, arguments[1]];
    }
}

async function* asyncGenerator(step) {
    let total = 0;
    const box = { count: 0 };
    const read = () => total;
    try {
        for (;;) {
            const pair = [box.count++, await step];
            lastTier = currentTier();
            total = (total + pair[1] + (yield read())) % 1000;
            box.last = pair;
        }
    } catch (error) {
        yield [error, await read(), box];
    } finally {
        yield ["closes", await total, box, arguments[1]];
    }
}

function* delegator(inner) {
    try {
        return [yield* inner];
    } finally {
        yield "the delegator closes";
    }
}

async function* asyncDelegator(inner) {
    try {
        return [yield* inner];
    } finally {
        yield "the delegator closes";
    }
}

async function asyncFunction(source) {
    let total = 0;
    const box = { count: 0 };
    const read = () => total;
    try {
        for (;;) {
            const pair = [box.count++, 1];
            lastTier = currentTier();
            total = (total + pair[1] + (await source.ask(read()))) % 1000;
            box.last = pair;
        }
    } catch (error) {
        return [error, read(), box];
    }
}

// Gives an async function the face of a generator.
function drive(fn) {
    let settlers;
    let asked;
    const result = fn({ ask: (value) => ((asked = value), (settlers = Promise.withResolvers()).promise) });
    const end = (error) => (settlers.reject(error), result);
    return { next: async (value) => (await settlers.resolve(value), asked), throw: end, return: end };
}

const kinds = {
    generator: [generator, (fn) => fn(1, "extra")],
    "yield*": [generator, (fn) => delegator(delegator(fn(1)))],
    "async generator": [asyncGenerator, (fn) => fn(1, "extra")],
    "async yield*": [asyncGenerator, (fn) => asyncDelegator(fn(1))],
    "async function": [asyncFunction, drive],
};

const isSwapping = execArgv.includes("--stress=swap");

function useTiers(tiers) {
    if (hasJit && !isSwapping) {
        jit.use(tiers);
    }
}

const events = {
    nothing() {},
    collection: () => gc(),
    deoptimization: (fn) => hasJit && jit.deoptimize(fn),
    "no tiers": () => useTiers([]),
    "new tiers": () => (useTiers([]), useTiers(tiersInUse), gc()),
};

const resumptions = {
    next: (suspended) => suspended.next(2),
    float: (suspended) => suspended.next(0.5),
    throw: (suspended) => suspended.throw("thrown"),
    return: (suspended) => suspended.return("returned"),
};

async function settled(action) {
    try {
        return await action();
    } catch (error) {
        return `throws ${error}`;
    }
}

async function showEvent(label, fn, start, event) {
    let warming;
    for (let i = 0; i < HOT_ITERATIONS; i++) {
        warming = i % 10 ? warming : start(fn);
        await warming.next(i);
    }
    const waiting = Object.entries(resumptions).map((entry) => [...entry, start(fn)]);
    for (const [, , suspended] of waiting) {
        for (let i = 0; i < 3; i++) {
            await suspended.next(i);
        }
    }
    assert(lastTier === topTier || isStressed, `${label} ran in ${topTier}, not ${lastTier}`);
    event(fn);
    for (const [name, resume, suspended] of waiting) {
        const outcomes = [await settled(() => resume(suspended))];
        for (let i = 0; i < 4; i++) {
            outcomes.push(await settled(() => suspended.next(i)));
        }
        show(`${label}, ${name}`, ...outcomes);
    }
    useTiers(tiersInUse);
}

// Each makes a cycle through its suspended frame, in which `held` is.
const cycles = {
    generator(held) {
        held.generator = (function* (kept) {
            yield () => kept;
        })(held);
        held.closure = held.generator.next().value;
    },
    "async function"(held) {
        held.promise = new Promise(() => {});
        held.result = (async (kept) => [kept, await kept.promise])(held);
    },
    "async generator"(held) {
        held.promise = new Promise(() => {});
        held.generator = (async function* (kept) {
            yield [() => kept, await kept.promise];
        })(held);
        held.requests = [held.generator.next(), held.generator.return(held)];
    },
    // The realm keeps shapes for the latest of these.
    "prototype of a generator"(held) {
        const fn = function* () {};
        fn();
        fn.prototype.held = held;
    },
};

function abandon(makeCycle) {
    const held = {};
    makeCycle(held);
    return new WeakRef(held);
}

// What a delegate sees of the generators that wait for it.
function* observer(outer) {
    for (;;) {
        const trace = new Error().stack.match(/at \S+/g).slice(0, 5);
        yield [trace, outcomeOf(() => outer().next())];
    }
}

runAsync(async () => {
    for (const [kindName, [fn, start]] of Object.entries(kinds)) {
        for (const [eventName, event] of Object.entries(events)) {
            await showEvent(`${kindName}, ${eventName}`, copyOf(fn), start, event);
        }
    }
    for (const [name, makeCycle] of Object.entries(cycles)) {
        const references = Array.from({ length: HOT_CALLS }, () => abandon(makeCycle));
        gc();
        show(`survivors, ${name}`, references.filter((reference) => reference.deref()).length);
    }
    const outer = delegator(delegator(observer(() => outer)));
    show("observer", heat(() => outer.next()));
    assertNothingDeclined();
});
