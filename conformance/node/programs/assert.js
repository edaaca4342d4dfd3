const assert = require("assert");
const { isDeepStrictEqual } = require("util");
const show = require("./show.js");

const cyclic = () => {
    const value = {};
    return Object.assign(value, { value });
};
const makers = [
    () => 1,
    () => "1",
    () => NaN,
    () => 0,
    () => -0,
    () => null,
    () => undefined,
    () => [1],
    () => ["1"],
    () => ({ 0: 1 }),
    () => ({}),
    () => Object.create(null),
    () => Array(1),
    () => [undefined],
    () => new Date(0),
    () => new Date(1),
    () => /a/,
    () => /a/g,
    () => new Set([{ a: 1 }, 2]),
    () => new Set([2, { a: "1" }]),
    () => new Map([[{}, 1]]),
    () => new Map([[{}, 2]]),
    () => Object(1),
    () => Uint8Array.of(1),
    () => Buffer.of(1),
    () => new Error("a"),
    () => new Error("b"),
    () => new TypeError("a"),
    cyclic,
];
const holds = (check) => {
    try {
        check();
        return true;
    } catch {
        return false;
    }
};
for (const a of makers) {
    console.log(
        makers
            .map(
                (b) =>
                    Number(isDeepStrictEqual(a(), b())) +
                    Number(holds(() => assert.deepEqual(a(), b()))),
            )
            .join(""),
    );
}

const fails = () => {
    throw Object.assign(new TypeError("wrong"), { code: "E" });
};
show(
    () => {
        assert(1 > 2);
    },
    () => assert.ok(0, "mine"),
    () => assert.ok(0, new RangeError("mine")),
    () => assert.equal(1, "2"),
    () => assert.notEqual(1, "1"),
    () => assert.strict.equal(1, "1"),
    () => assert.strictEqual("hello world", "hello there"),
    () => assert.strictEqual({}, {}),
    () => assert.notStrictEqual(1, 1),
    () => assert.deepStrictEqual({ a: 1, b: [2] }, { a: 1, b: [3] }),
    () => assert.deepStrictEqual([1, 2], [1, 2, 3]),
    () => assert.deepEqual({ a: 1 }, { a: 2 }),
    () => assert.notDeepStrictEqual({ a: 1 }, { a: 1 }),
    () => assert.fail(),
    () => assert.ifError(new Error("x")),
    () => assert.match("a", /b/),
    () => assert.doesNotMatch("a", /a/),
    () =>
        [TypeError, /wrong/, { code: "E", message: /^w/ }, (error) => error.code === "E"].map(
            (each) => assert.throws(fails, each),
        ),
    () => assert.throws(() => {}, TypeError),
    () => assert.throws(fails, RangeError),
    () => assert.throws(fails, /right/),
    () => assert.throws(fails, { code: "F" }, "mine"),
    () => assert.throws(fails, { code: "F" }),
    () => assert.doesNotThrow(fails),
);
try {
    assert.strictEqual(1, 2);
} catch (error) {
    console.log({ ...error }, error instanceof assert.AssertionError, error.stack.split("\n")[0]);
}
assert
    .rejects(async () => fails(), TypeError)
    .then(() => assert.rejects(Promise.resolve()))
    .catch((error) => console.log(error.message));
