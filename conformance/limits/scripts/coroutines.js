// Uses each kind of coroutine and promise once. `finished` has the outcome if nothing failed.

function* numbers(count) {
    for (let i = 0; i < count; i++) {
        yield [i, () => i];
    }
}

function* delegate() {
    yield* numbers(2);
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
    return [sums, await new Promise((resolve) => resolve({ then: (settle) => settle(5) }))];
}

globalThis.start = function () {
    globalThis.finished = undefined;
    gather().then((outcome) => (globalThis.finished = outcome));
};
