// The assertions of these tests, and the path of sample_library.c's module.
export const samplePath = scriptArgs[1];

export function same(actual, expected) {
    if (!Object.is(actual, expected)) {
        throw new Error(`expected ${typeof expected} ${expected}, got ${typeof actual} ${actual}`);
    }
}

export function thrownBy(action) {
    try {
        action();
    } catch (error) {
        return error;
    }
    throw new Error(`${action} did not throw`);
}

export function throws(action, pattern) {
    const { message } = thrownBy(action);
    if (!pattern.test(message)) {
        throw new Error(`expected ${pattern}, got: ${message}`);
    }
}
