// Uses each kind of coroutine and promise once. `finished` has the outcome if nothing failed.

function* numbers(count) {
    for (let i = 0; i < count; i++) {
        yield [i, () => i];
    }
}

function* delegate(depth = 2) {
    yield* depth ? delegate(depth - 1) : numbers(2);
}

// It awaits every other time, and so its frame starts on the stack and moves to the heap.
async function sometimes(awaits, value) {
    return awaits ? await value : value;
}

async function* relay() {
    for (const [value, read] of delegate()) {
        yield { sum: value + (await read()) };
    }
}

async function gather() {
    const sums = [];
    for await (const { sum } of relay()) {
        sums.push(await Promise.resolve(sum).then((value) => Promise.resolve(value + 1)));
    }
    try {
        await Promise.reject(4);
    } catch (error) {
        sums.push(error);
    }
    await Promise.all([sometimes(false, {}), sometimes(true, {}), 1]);
    await Promise.allSettled([sometimes(false, 1), new Promise((resolve) => resolve(2))]);
    return [sums, await new Promise((resolve) => resolve({ then: (settle) => settle(5) }))];
}

globalThis.start = function () {
    globalThis.finished = undefined;
    gather().then((outcome) => (globalThis.finished = outcome));
};
