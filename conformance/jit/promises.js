// Promises run their jobs in the reference's order, and script sees every lookup that it would.
// flags: --tiers=none
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr
// flags: --tiers=baseline,optimizing --stress=eager,collect

let log = [];
const note = (label) => (value) => void log.push(`${label} ${describe(value)}`);

class Derived extends Promise {
    constructor(executor) {
        log.push("constructs");
        super(executor);
    }
}

function later(value, method = "resolve") {
    const settlers = Promise.withResolvers();
    Promise.resolve().then(() => settlers[method](value));
    return settlers.promise;
}

function withGetter(object, name, get) {
    return Object.defineProperty(object, name, { get, configurable: true });
}

function fail() {
    throw "thrown";
}

const values = {
    number: () => 1,
    object: () => ({ a: 1 }),
    fulfilled: () => Promise.resolve(2),
    rejected: () => Promise.reject(3),
    pending: () => later(4),
    "rejected later": () => later(5, "reject"),
    following: () => later(later(6)),
    subclass: () => Derived.resolve(7),
    thenable: () => ({ then: (resolve) => resolve(8) }),
    "fickle thenable": () => ({ then: (resolve, reject) => fail(resolve(later(9)), reject(10)) }),
    "failing thenable": () => ({ then: fail }),
    "borrowed then": () => ({ then: Promise.prototype.then }),
    "then that is no function": () => ({ then: {} }),
    "getter of then": () => withGetter({}, "then", note("gets then")),
    "failing getter of then": () => withGetter({}, "then", fail),
    proxy: () => new Proxy({}, { get: (target, name) => note("gets")(name) }),
    "own then": () => Object.assign(later(11), { then: (resolve) => resolve(12) }),
    "no constructor": () => Object.assign(later(13), { constructor: undefined }),
    "getter of constructor": () =>
        withGetter(later(14), "constructor", () => note("gets constructor")() ?? Promise),
    "failing getter of constructor": () => withGetter(later(15), "constructor", fail),
    "becomes a thenable": () => {
        const object = {};
        const promise = Promise.resolve(object);
        object.then = (resolve) => resolve(16);
        return promise;
    },
};

async function* yieldAndReturn(value) {
    try {
        yield value;
    } finally {
        log.push("closes");
    }
    return value;
}

const uses = {
    await: async (value) => [await value],
    return: async (value) => value,
    resolve: (value) => Promise.resolve(value),
    "resolve of a subclass": (value) => Derived.resolve(value),
    executor: (value) => new Promise((resolve) => resolve(value)),
    handler: (value) => later(0).then(() => value),
    "no handlers": (value) => Promise.resolve(value).then(1, {}).catch().then(),
    finally: (value) => later(0).finally(() => value),
    all: (value) => Promise.all([value, later(0)]),
    race: (value) => Promise.race([later(later(0)), value]),
    any: (value) => Promise.any([value, later(0, "reject")]),
    allSettled: (value) => Promise.allSettled([value]),
    requests(value) {
        const generator = yieldAndReturn(value);
        generator.next().then(note("first"), note("first fails"));
        generator.next().then(note("second"), note("second fails"));
        return generator.return(value);
    },
    "return into a yield"(value) {
        const generator = yieldAndReturn(0);
        generator.next();
        return generator.return(value);
    },
    async "for await"(value) {
        for await (const element of [value, 0]) {
            note("element")(element);
        }
    },
    itself() {
        const promise = later(0).then(() => promise);
        return promise;
    },
};

// Each puts back what it has changed when its result is called.
function patch(object, name, descriptor) {
    const old = Object.getOwnPropertyDescriptor(object, name);
    Object.defineProperty(object, name, { ...descriptor, configurable: true });
    return () => (old ? Object.defineProperty(object, name, old) : delete object[name]);
}

function spy(object, name) {
    const value = object[name];
    return patch(object, name, { get: () => note("reads")(String(name)) ?? value });
}

const then = Promise.prototype.then;
const patches = {
    nothing: () => () => {},
    then: () => spy(Promise.prototype, "then"),
    constructor: () => spy(Promise.prototype, "constructor"),
    resolve: () => spy(Promise, "resolve"),
    species: () => patch(Promise, Symbol.species, { value: Derived }),
    "inherited then": () => spy(Object.prototype, "then"),
    "wrapped then": () =>
        patch(Promise.prototype, "then", {
            writable: true,
            value(...handlers) {
                note("then")(handlers.map((handler) => `${handler?.name}/${handler?.length}`));
                return then.apply(this, handlers);
            },
        }),
};

// The awaits are a clock, against which the log shows in which round of jobs each thing happens.
async function trace(use, make, applyPatch) {
    const ROUNDS = 16;
    log = [];
    const undo = applyPatch();
    try {
        then.call(use(make()), note("gives"), note("fails"));
    } catch (error) {
        note("throws")(error);
    }
    for (let round = 0; round < ROUNDS; round++) {
        log.push(await round);
    }
    undo();
    return log.join();
}

// A handler dies as soon as its promise takes the other way, and its cleanup follows the reactions.
async function showSpareHandlers() {
    log = [];
    const registry = new FinalizationRegistry(note("cleans up"));
    const references = [];
    const { promise, resolve } = Promise.withResolvers();
    const addHandlers = (index) => {
        const spare = () => index;
        registry.register(spare, index);
        references.push(new WeakRef(spare));
        promise.then(() => later(index).then(note("follows")), spare);
    };
    [0, 1, 2].forEach(addHandlers);
    resolve();
    note("living")(references.map((reference) => Boolean(reference.deref())));
    for (let round = 0; round < 4; round++) {
        log.push(await round);
    }
    print(`spare handlers: ${log}`);
}

runAsync(async () => {
    await showSpareHandlers();
    for (const [patchName, applyPatch] of Object.entries(patches)) {
        for (const [useName, use] of Object.entries(uses)) {
            for (const [valueName, make] of Object.entries(values)) {
                print(`${patchName}, ${useName}, ${valueName}: ${await trace(use, make, applyPatch)}`);
            }
        }
    }
    assertNothingDeclined();
    // Some rejections are left unhandled, which would otherwise fail the program.
    std.exit(0);
});
