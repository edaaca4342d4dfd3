// The assert module.
const { AssertionError, show } = require("./assertion-error.js");
const { isDeepEqual } = require("./deep-equal.js");
const { checkFunction } = require("../errors/checks.js");
const { codedError, invalidType } = require("../errors/index.js");

/** @typedef {{ actual?: unknown, expected?: unknown, operator: string }} Details */
/** @typedef {{ error: unknown } | null} Outcome Null if nothing was thrown. */

/** @param {unknown} message The caller's. @param {Details} details @param {string} [generated] @returns {never} */
function raise(message, details, generated) {
    if (message instanceof Error) {
        throw message;
    }
    throw Object.assign(new AssertionError({ message: message ?? generated, ...details }), {
        generatedMessage: !message,
    });
}

/** The text of the call that failed, if it is on one line of a file. */
function failedCall() {
    const frames = String(new Error().stack).matchAll(/\((\/.*):(\d+):\d+\)$/gm);
    const [, file, line] = frames.next().value ?? [];
    const text = file
        ? (require("qjs:std").loadFile(file)?.split("\n")[Number(line) - 1] ?? "")
        : "";
    const start = text.search(/\b(assert(\.\w+)*|ok)\(/);
    for (let end = start, depth = 0; start >= 0 && end < text.length; end++) {
        depth += Number(text[end] === "(") - Number(text[end] === ")");
        if (depth === 0 && text[end] === ")") {
            return text.slice(start, end + 1);
        }
    }
    return null;
}

/** @param {unknown[]} args The value and a message. */
function ok(...args) {
    const [actual, message] = args;
    if (actual) {
        return;
    }
    const call = message ? null : failedCall();
    const generated = call
        ? `The expression evaluated to a falsy value:\n\n  ${call}\n`
        : undefined;
    raise(
        message,
        { actual, expected: true, operator: "==" },
        args.length > 0 ? generated : "No value argument passed to `assert.ok()`",
    );
}

/** @param {string} operator @param {(actual: any, expected: any) => boolean} holds */
function comparison(operator, holds) {
    return (/** @type {unknown[]} */ ...args) => {
        const [actual, expected, message] = args;
        if (args.length < 2) {
            throw codedError(
                TypeError,
                "ERR_MISSING_ARGS",
                'The "actual" and "expected" arguments must be specified',
            );
        }
        if (!holds(actual, expected)) {
            raise(message, { actual, expected, operator });
        }
    };
}

/** @param {"match" | "doesNotMatch"} operator */
function matching(operator) {
    return (
        /** @type {unknown} */ actual,
        /** @type {unknown} */ expected,
        /** @type {unknown} */ message,
    ) => {
        if (!(expected instanceof RegExp)) {
            throw invalidType("regexp", "an instance of RegExp", expected);
        }
        const details = { actual, expected, operator };
        if (typeof actual !== "string") {
            raise(
                message,
                details,
                `The "string" argument must be of type string. Received type ${typeof actual} (${show(actual)})`,
            );
        }
        if (expected.test(actual) !== (operator === "match")) {
            const verb = operator === "match" ? "did not match" : "was expected to not match";
            raise(
                message,
                details,
                `The input ${verb} the regular expression ${expected}. Input:\n\n${show(actual)}\n`,
            );
        }
    };
}

/** The name that a message shows for the compared parts of two errors. */
class Comparison {}

/** Returns why the error is not the expected one, or null. @param {any} error @param {any} expected */
function findMismatch(error, expected) {
    if (expected instanceof RegExp) {
        const text = String(error);
        return expected.test(text)
            ? null
            : `The input did not match the regular expression ${expected}. Input:\n\n${show(text)}\n`;
    }
    if (typeof expected === "function") {
        if (expected.prototype !== undefined && error instanceof expected) {
            return null;
        }
        if (expected === Error || expected.prototype instanceof Error) {
            const received = error instanceof Error ? error.constructor.name : show(error);
            const detail =
                error instanceof Error && error.message
                    ? `\n\nError message:\n\n${error.message}`
                    : "";
            return `The error is expected to be an instance of "${expected.name}". Received "${received}"${detail}`;
        }
        const verdict = expected.call({}, error);
        const name = expected.name ? `"${expected.name}" ` : "";
        return verdict === true
            ? null
            : `The ${name}validation function is expected to return "true". Received ${show(verdict)}\n\nCaught error:\n\n${error}`;
    }
    const keys = [
        ...Object.keys(expected),
        ...(expected instanceof Error ? ["name", "message"] : []),
    ];
    /** @param {string} key */
    const agrees = (key) =>
        key in Object(error) &&
        (expected[key] instanceof RegExp && typeof error[key] === "string"
            ? expected[key].test(error[key])
            : isDeepEqual(error[key], expected[key], true));
    if (keys.every(agrees)) {
        return null;
    }
    /** @param {any} source */
    const pick = (source) =>
        Object.assign(
            new Comparison(),
            Object.fromEntries(keys.map((key) => [key, source?.[key]])),
        );
    return new AssertionError({
        actual: pick(error),
        expected: pick(expected),
        operator: "deepStrictEqual",
    }).message;
}

/** @param {"throws" | "rejects"} operator @param {Outcome} outcome @param {any} expected @param {unknown} message */
function expectFailure(operator, outcome, expected, message) {
    if (typeof expected === "string") {
        [expected, message] = [undefined, expected];
    }
    if (!outcome) {
        const noun = operator === "throws" ? "exception" : "rejection";
        const text = `Missing expected ${noun}${expected?.name ? ` (${expected.name})` : ""}${message ? `: ${message}` : "."}`;
        raise(text, { expected, operator });
    }
    const mismatch = expected && findMismatch(outcome.error, expected);
    if (mismatch) {
        raise(message, { actual: outcome.error, expected, operator }, mismatch);
    }
}

/** @param {"doesNotThrow" | "doesNotReject"} operator @param {Outcome} outcome @param {any} expected @param {unknown} message */
function expectSuccess(operator, outcome, expected, message) {
    if (!outcome) {
        return;
    }
    if (typeof expected === "string") {
        [expected, message] = [undefined, expected];
    }
    const actual = /** @type {any} */ (outcome.error);
    if (expected && findMismatch(actual, expected)) {
        throw actual;
    }
    const noun = operator === "doesNotThrow" ? "exception" : "rejection";
    raise(
        `Got unwanted ${noun}${message ? `: ${message}` : "."}\nActual message: "${actual?.message}"`,
        { actual, expected, operator },
    );
}

/** @param {Function} action @returns {Outcome} */
function attempt(action) {
    checkFunction(action, "fn");
    try {
        action();
        return null;
    } catch (error) {
        return { error };
    }
}

/** @param {any} action A promise, or a function that returns one. @returns {Promise<Outcome>} */
async function settle(action) {
    const promise = typeof action === "function" ? action() : action;
    if (typeof promise?.then !== "function") {
        throw invalidType("promiseFn", "of type function or an instance of Promise", promise);
    }
    try {
        await promise;
        return null;
    } catch (error) {
        return { error };
    }
}

/** @param {unknown} a @param {unknown} b */
const looselyEqual = (a, b) => a == b || Object.is(a, b);

/** @type {Record<string, (...args: any[]) => unknown>} */
const methods = {
    fail: (message) => raise(message, { operator: "fail" }, "Failed"),
    equal: comparison("==", looselyEqual),
    notEqual: comparison("!=", (a, b) => !looselyEqual(a, b)),
    deepEqual: comparison("deepEqual", (a, b) => isDeepEqual(a, b, false)),
    notDeepEqual: comparison("notDeepEqual", (a, b) => !isDeepEqual(a, b, false)),
    deepStrictEqual: comparison("deepStrictEqual", (a, b) => isDeepEqual(a, b, true)),
    notDeepStrictEqual: comparison("notDeepStrictEqual", (a, b) => !isDeepEqual(a, b, true)),
    strictEqual: comparison("strictEqual", Object.is),
    notStrictEqual: comparison("notStrictEqual", (a, b) => !Object.is(a, b)),
    match: matching("match"),
    doesNotMatch: matching("doesNotMatch"),
    throws: (action, expected, message) =>
        expectFailure("throws", attempt(action), expected, message),
    rejects: async (action, expected, message) =>
        expectFailure("rejects", await settle(action), expected, message),
    doesNotThrow: (action, expected, message) =>
        expectSuccess("doesNotThrow", attempt(action), expected, message),
    doesNotReject: async (action, expected, message) =>
        expectSuccess("doesNotReject", await settle(action), expected, message),
    ifError(actual) {
        if (actual !== null && actual !== undefined) {
            const text =
                typeof actual.message === "string"
                    ? actual.message || actual.constructor.name
                    : show(actual);
            raise(`ifError got unwanted exception: ${text}`, {
                actual,
                expected: null,
                operator: "ifError",
            });
        }
    },
};

const strict = Object.assign(ok.bind(null), methods, {
    ok,
    AssertionError,
    equal: methods.strictEqual,
    notEqual: methods.notStrictEqual,
    deepEqual: methods.deepStrictEqual,
    notDeepEqual: methods.notDeepStrictEqual,
});
module.exports = Object.assign(ok, methods, {
    ok,
    AssertionError,
    strict: Object.assign(strict, { strict }),
});
