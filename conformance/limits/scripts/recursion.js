// Prints, as JSON, the depths that hot recursion of each kind reaches and the errors that stop it.

let depth = 0;
let limit = 0;

const receiver = {
    method() {
        return ++depth < limit ? this.method() + 1 : 0;
    },
    get getter() {
        return ++depth < limit ? this.getter + 1 : 0;
    },
};

function plain() {
    return ++depth < limit ? plain() + 1 : 0;
}

function withLocals(a, b) {
    const sum = a + b;
    const difference = a - b;
    const half = sum / 2;
    return ++depth < limit ? withLocals(b, a) + sum * difference + half : 0;
}

class Link {
    constructor() {
        this.next = ++depth < limit ? new Link() : null;
    }
}

function throughMap() {
    return ++depth < limit ? [1].map(throughMap)[0] + 1 : 0;
}

function* generator() {
    yield ++depth < limit ? generator().next().value + 1 : 0;
}

const kinds = {
    plain: [plain, plain],
    locals: [withLocals, () => withLocals(1, 2)],
    method: [receiver.method, () => receiver.method()],
    constructor: [Link, () => new Link()],
    getter: [Object.getOwnPropertyDescriptor(receiver, "getter").get, () => receiver.getter],
    map: [throughMap, throughMap],
    generator: [generator, () => generator().next()],
};

function descend(start, to) {
    depth = 0;
    limit = to;
    try {
        start();
        return { depth };
    } catch (error) {
        return { depth, error: String(error) };
    }
}

const report = {};
for (const [kind, [fn, start]] of Object.entries(kinds)) {
    // This descent passes through the tiers on its way down.
    const cold = descend(start, 1e9);
    for (let i = 0; i < 500; i++) {
        descend(start, 20);
    }
    const tier = globalThis.jit?.tierOf(fn);
    report[kind] = { cold, hot: descend(start, 1e9), tier };
}
print(JSON.stringify(report));
