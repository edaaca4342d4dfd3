// The host steps chains of `yield*` itself, and script cannot tell.
// flags: --tiers=none
// flags: --tiers=baseline
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr
// flags: --tiers=baseline,optimizing --stress=eager,collect

// What is printed does not depend on how many rounds heat the code.
const ROUNDS = isOptimizerUndisturbed ? 1200 : hasBaseline && !isStressed ? 300 : 20;
const generatorPrototype = Object.getPrototypeOf(function* () {}).prototype;
const iteratorPrototype = Object.getPrototypeOf(generatorPrototype);
let log = [];

function* relay(inner) {
    try {
        return yield* inner;
    } finally {
        log.push("leaves");
    }
}

// Returns the generators from the outermost in.
function chain(innermost, length) {
    const links = [innermost];
    while (links.length <= length) {
        links.unshift(relay(links[0]));
    }
    return links;
}

function* echo(last) {
    try {
        log.push(yield 1);
        log.push(yield 2);
        log.push(yield 3);
    } catch (error) {
        yield `caught ${error}`;
    }
    return last;
}

function* act(action) {
    yield 0;
    yield action();
    yield action();
}

function iteratorOf(...results) {
    return { [Symbol.iterator]: () => ({ next: () => results.shift() }) };
}

const step = (generator, method = "next", value = "sent") =>
    outcomeOf(() => generator[method](value));
const drain = (generator) => Array.from({ length: 5 }, () => step(generator));
const namesInTrace = () => new Error().stack.replace(/ \(.*|\s+at/g, "").replace(/ drain.*/s, "");

const cases = {
    "sent and returned values": (length) =>
        [undefined, 1, { a: 1 }].map((last) => drain(chain(echo(last), length)[0])),
    "for-of"(length) {
        const seen = [];
        for (const value of chain(echo(), length)[0]) {
            if (seen.push(value) === 3) {
                break;
            }
        }
        return seen;
    },
    "return and throw": (length) =>
        ["return", "throw"].map((method) => {
            const [outer] = chain(echo(), length);
            return [step(outer), step(outer), step(outer, method), drain(outer)];
        }),
    "stepping each link"(length) {
        const links = chain(echo("last"), length);
        const order = [links[0], links[0], links[1], links.at(-1), links[0], links[1]];
        return order.map((link) => step(link));
    },
    "closing the middle"(length) {
        const [outer, middle] = chain(echo(), length);
        return [step(outer), step(outer), step(middle, "return"), drain(outer)];
    },
    "two delegators"(length) {
        const [shared] = chain(echo("last"), length);
        const pair = [relay(shared), relay(shared)];
        return [0, 1, 0, 1, 0, 1].map((index) => step(pair[index]));
    },
    "every link is running"(length) {
        const inner = act(() => links.flatMap((link) => [step(link), step(link, "return")]));
        const links = chain(inner, length);
        return drain(links[0]);
    },
    "a circle"(length) {
        function* inner() {
            yield 0;
            yield* links[0];
        }
        const links = chain(inner(), length);
        return drain(links[0]);
    },
    "an error": (length) => drain(chain(act(null), length)[0]),
    traces(length) {
        const [outer] = chain(act(namesInTrace), length);
        return drain(outer).map((text) => text.replace(/(step|outcomeOf|apply).*/, ""));
    },
    "results that script holds"(length) {
        const results = [0, 1, 2].map((value) => ({ value, done: false }));
        const [outer] = chain(iteratorOf(...results), length);
        return results.map((result) => outer.next() === result);
    },
    "results that only look plain"(length) {
        const marked = new WeakSet();
        const makers = [
            () => ({ value: 1, done: 0 }),
            () => Object.preventExtensions({ value: 2, done: false }),
            (result = { value: 3, done: false }) => marked.add(result) && result,
            () => Object.setPrototypeOf(Object.assign(new Date(), { value: 4, done: false }), {}),
        ];
        const inner = { [Symbol.iterator]: () => ({ next: () => makers.shift()() }) };
        const [outer] = chain(inner, length);
        return [0, 1, 2, 3].map(() => {
            const result = outer.next();
            return [result, Object.isExtensible(result), marked.has(result)];
        });
    },
    "results stay as they were given"(length) {
        const results = [];
        for (const last of [undefined, undefined]) {
            const [outer] = chain(echo(last), length);
            results.push(outer.next(), outer.next(), outer.next(), outer.next());
            results.at(-1).value = "changed";
        }
        return [results, new Set(results).size];
    },
    "values die in time"(length) {
        let reference;
        function* inner() {
            yield (reference = new WeakRef((inner.value = {}))) && inner.value;
            return inner.value;
        }
        const [outer] = chain(inner(), length);
        outer.next();
        outer.next();
        delete inner.value;
        return reference.deref();
    },
};

function run(test, length) {
    log = [];
    return describe([test(length), log]);
}

Error.stackTraceLimit = 60;
for (const [name, test] of Object.entries(cases)) {
    for (const length of [1, 2, 8, 9, 17]) {
        const first = run(test, length);
        for (let round = 0; round < ROUNDS / length ** 2; round++) {
            assertEqual(run(test, length), first, `${name} in round ${round}`);
        }
        print(`${name}, ${length}: ${first}`);
    }
}

// Each is applied to lookups that hot code has come to skip.
function* twice() {
    yield 1;
    yield 2;
}
const noting = (method) =>
    function (...args) {
        log.push(method.name);
        return method.apply(this, args);
    };
function consume(make) {
    const seen = [...relay(make())];
    for (const value of make()) {
        seen.push(value);
    }
    return seen;
}
const holders = [
    (generator) => generator,
    () => twice.prototype,
    () => generatorPrototype,
    () => iteratorPrototype,
];
for (const [index, holderOf] of holders.entries()) {
    for (const name of ["next", Symbol.iterator]) {
        heat(consume, () => [twice], ROUNDS);
        const holder = holderOf(twice());
        const old = Object.getOwnPropertyDescriptor(holder, name);
        const value = noting(generatorPrototype[name]);
        log = [];
        const seen = consume(() => {
            const generator = twice();
            holderOf(generator)[name] = value;
            return generator;
        });
        if (old) {
            Object.defineProperty(holder, name, old);
        } else {
            delete holder[name];
        }
        show(`patch ${index} of ${String(name)}`, seen, log);
    }
}

// An async generator awaits what `next` gives, and so lets script see it.
runAsync(async () => {
    const results = [];
    async function* viaAsync() {
        yield* { [Symbol.asyncIterator]: function* () {} };
    }
    for (let round = 0; round < ROUNDS; round++) {
        await viaAsync().next();
    }
    Object.defineProperty(Object.prototype, "then", {
        configurable: true,
        get() {
            results.push(this);
        },
    });
    await viaAsync().next();
    await viaAsync().next();
    delete Object.prototype.then;
    show("awaited results", results, new Set(results).size);
    assertNothingDeclined();
});
