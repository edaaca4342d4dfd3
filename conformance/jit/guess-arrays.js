// Code that guessed at dense arrays gives the interpreter's results for any other array or key.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const inBounds = (i) => [[1, 2, 3], i % 3];
const surprises = [
    ...[3, 10, -1, 1.5, "1", "length"].map((key) => () => [[1, 2, 3], key]),
    () => [[1, , 3], 1],
    () => [[0.5, "a", null], 1],
    () => [Object.freeze([1, 2, 3]), 1],
    () => [Object.preventExtensions([1, 2, 3]), 3],
    () => [Object.setPrototypeOf([1], [7, 8]), 1],
    () => [new Int8Array(3), 1],
    () => [{ 1: "one", length: 2 }, 1],
    ...fixed(["abc", 1], [undefined, 1]),
];

showFailedGuesses("load", (array, key) => array[key], inBounds, surprises);
showFailedGuesses(
    "store",
    (array, key) => {
        array[key] = 5;
        return [array[key], array.length];
    },
    inBounds,
    surprises,
);
showSurprises(
    "push and pop",
    (array) => [array.pop(), array.push(4), array.push(5), array.length],
    inBounds,
    [
        () => [[]],
        () => [[1, ,]],
        () => [Object.freeze([1])],
        () => [Object.defineProperty([1, 2], "length", { writable: false })],
    ],
);
showFailedGuesses(
    "a call that changes the length",
    (array, between) => {
        let sum = 0;
        for (let i = 0, count = array.length; i < count; i++) {
            sum += array[i];
            Reflect.apply(between, null, [array]);
        }
        return sum;
    },
    () => [[1, 2, 3], Object],
    [
        () => [[1, 2, 3], (array) => (array.length = 1)],
        () => [[1, 2, 3], (array) => array.unshift(...Array(20).fill(9))],
        () => [[1, 2, 3], (array) => delete array[1]],
    ],
);
