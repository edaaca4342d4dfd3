// Hot code reuses promises and functions, skips lookups and keeps frames off the heap, all unseen.
// flags: --tiers=none
// flags: --tiers=baseline
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr
// flags: --tiers=baseline,optimizing --stress=eager,collect

// What is printed does not depend on how many rounds heat the code.
const ROUNDS = isOptimizerUndisturbed ? 1200 : hasBaseline && !isStressed ? 300 : 20;
let log = [];
const note = (label) => (value) => void log.push(`${label} ${describe(value)}`);
const same = async (value) => value;
const namesInTrace = (count) => new Error().stack.match(/at \S+/g).slice(1, count + 1);

const marked = new WeakSet();
class Stamp extends function (object) {
    return object;
} {
    #stamp;
    static isOn = (object) => #stamp in object;
}

// Each leaves a mark on an object that is then dropped, which no later one may show.
const marks = {
    nothing() {},
    property: (object) => (object.extra = 1),
    closed: Object.preventExtensions,
    frozen: Object.freeze,
    "weakly held": (object) => marked.add(object),
    "private field": (object) => new Stamp(object),
    prototype: (object) => Object.setPrototypeOf(object, Object.create(object.__proto__)),
    length: (object) => Object.defineProperty(object, "length", { value: 7 }),
    name: (object) => Object.defineProperty(object, "name", { value: "named" }),
};

function inspect(object) {
    return [
        Object.getOwnPropertyDescriptors(object),
        Object.isExtensible(object),
        marked.has(object),
        Stamp.isOn(object),
        Object.hasOwn(Object.getPrototypeOf(object), "constructor"),
    ];
}

async function* count() {
    yield 1;
    yield 2;
}

function apply(mark, object) {
    mark(object);
    return object;
}

const reuses = {
    async promise(mark) {
        await apply(mark, same(1));
        return inspect(same(2));
    },
    async result(mark) {
        mark(await count().next());
        await 0;
        return inspect(await count().next());
    },
    resolve(mark) {
        new Promise((resolve) => void mark(resolve));
        return new Promise((resolve) => resolve(inspect(resolve)));
    },
    reject(mark) {
        new Promise((resolve, reject) => resolve(void mark(reject)));
        return new Promise((resolve, reject) => resolve(inspect(reject)));
    },
};

async function sometimes(kind, first, second = "default") {
    const local = { kind, first, second };
    if (kind === "awaits") {
        local.awaited = [first, await second, this?.name];
    } else if (kind === "throws") {
        throw local;
    } else if (kind === "thenable") {
        return { then: (resolve) => resolve(local) };
    }
    return local;
}

const cases = {
    async "kept functions"() {
        const kept = [];
        const promises = [
            new Promise((resolve) => kept.push(resolve)),
            new Promise((resolve) => resolve(2)),
            new Promise((resolve, reject) => kept.push(reject)),
            new Promise((resolve, reject) => reject(4) ?? resolve(5)),
            new Promise((resolve) => resolve(6) ?? null.fails),
            new Promise(() => null.fails),
            new Promise((resolve) => resolve(new Promise((inner) => inner(7)))),
            new Promise((resolve) => resolve()),
        ];
        kept.forEach((settle, index) => settle(index) ?? settle("again"));
        return (await Promise.allSettled(promises)).map(describe);
    },
    async "calls that seldom await"() {
        const receiver = { name: "receiver", sometimes };
        const kinds = ["returns", "awaits", "returns", "throws", "thenable", "awaits", "awaits"];
        return Promise.allSettled(
            kinds.flatMap((kind) => [receiver.sometimes(kind, {}), sometimes(kind, 1, 2, 3)]),
        );
    },
    async lifetimes() {
        const references = [];
        const watched = (object) => references.push(new WeakRef(object)) && object;
        const living = () => references.map((reference) => Boolean(reference.deref()));
        sometimes("returns", watched({}));
        watched(new Promise((resolve) => resolve(watched({}))));
        new Promise((resolve, reject) => void [watched(resolve), watched(reject)]);
        const before = living();
        await watched(same(watched({})));
        const during = living();
        await 0;
        return [before, during, living()];
    },
    async "a promise that is never settled"() {
        let reference;
        (async () => {
            const local = {};
            reference = new WeakRef(local);
            await 0;
            await new Promise(() => {});
            return local;
        })();
        await 0;
        await 0;
        return reference.deref();
    },
    async handlers() {
        const pending = same().then(() => "pending");
        for (const promise of [same("settled"), pending, Promise.reject("rejected")]) {
            promise.then(note("first"), note("first fails"));
            promise.then(undefined, note("second fails")).then(note("passes"));
            promise.then(same, 1).catch(note("third fails"));
            promise.then(note("bound").bind(), null).catch(() => {});
        }
        await pending.then().then().then().then();
    },
    async "all, in any order"() {
        const settlers = [0, 1, 2].map(() => Promise.withResolvers());
        const [first, second, third] = settlers.map((settler) => settler.promise);
        const elements = [first, "value", second, {}, first, same(1), third];
        const all = Promise.all(elements);
        elements.length = 0;
        Promise.allSettled([third, second, 1]).then(note("settled"));
        for (const index of [2, 0, 1]) {
            settlers[index].resolve(index);
            log.push(await index);
        }
        return all;
    },
    async "all, with rejections"() {
        const fail = (reason) => same().then(() => Promise.reject(reason));
        const handled = Promise.reject("handled");
        handled.catch(() => {});
        for (const elements of [[fail(1), fail(2), 3], [handled, 1], [Promise.reject(4)], [], [,]]) {
            Promise.all(elements).then(note("gives"), note("fails"));
            Promise.allSettled(elements).then(note("settles"));
        }
        for (let round = 0; round < 8; round++) {
            log.push(await round);
        }
    },
    "the constructor's frame": () => new Promise((resolve) => resolve(namesInTrace(2))),
};

async function run(test, argument) {
    log = [];
    return describe([await test(argument), log]);
}

async function showSteady(label, test, argument) {
    const first = await run(test, argument);
    for (let round = 0; round < ROUNDS; round++) {
        assertEqual(await run(test, argument), first, `${label} in round ${round}`);
    }
    print(`${label}: ${first}`);
}

async function useEverything() {
    await same(1);
    await same({}).then((value) => value);
    await new Promise((resolve) => resolve({}));
    await Promise.all([same(1), {}]);
    await count().next();
}

function spy(object, name) {
    const value = object[name];
    const old = Object.getOwnPropertyDescriptor(object, name);
    const get = () => log.push(`reads ${String(name)} ${namesInTrace(2)[1]}`) && value;
    Object.defineProperty(object, name, { get, configurable: true });
    return () => (old ? Object.defineProperty(object, name, old) : delete object[name]);
}

// Each is applied to lookups that hot code has come to skip, and returns what undoes it.
const arrayIteratorPrototype = Object.getPrototypeOf([].values());
const patches = {
    "inherited then": () => spy(Object.prototype, "then"),
    "then of arrays": () => spy(Array.prototype, "then"),
    species: () => spy(Promise, Symbol.species),
    resolve: () => spy(Promise, "resolve"),
    then: () => spy(Promise.prototype, "then"),
    iterator: () => spy(Array.prototype, Symbol.iterator),
    next: () => spy(arrayIteratorPrototype, "next"),
    "assigned constructor"() {
        Promise.prototype.constructor = class extends Promise {
            constructor(executor) {
                super(executor);
                log.push("constructs");
            }
        };
        return () => (Promise.prototype.constructor = Promise);
    },
    constructor: () => spy(Promise.prototype, "constructor"),
};

runAsync(async () => {
    for (const [reuseName, reuse] of Object.entries(reuses)) {
        for (const [markName, mark] of Object.entries(marks)) {
            await showSteady(`${reuseName}, ${markName}`, reuse, mark);
        }
    }
    for (const [name, test] of Object.entries(cases)) {
        await showSteady(name, test);
    }
    for (const [name, applyPatch] of Object.entries(patches)) {
        for (let round = 0; round < ROUNDS; round++) {
            await useEverything();
        }
        log = [];
        const undo = applyPatch();
        await useEverything();
        undo();
        print(`${name}: ${log}`);
    }
    assertNothingDeclined();
    // Some rejections are left unhandled, which would otherwise fail the program.
    std.exit(0);
});
