// Code that guessed at a typed array converts, clamps and checks bounds as the interpreter does.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

function storeAndLoad(array, index, value) {
    array[index] = value;
    return array[index];
}

const values = [-1, 255.5, 254.5, 2 ** 31, 2 ** 32 + 3, -1e21, 0.1, NaN, -0, 70000];
const kinds = [
    ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array],
    ...[Int32Array, Uint32Array, Float16Array, Float32Array, Float64Array],
];
for (const Kind of kinds) {
    const array = new Kind(4);
    for (const usual of [(i) => i, (i) => i + 0.5]) {
        const fn = copyOf(storeAndLoad);
        heat(fn, (i) => [array, i % 4, usual(i)]);
        assertTier(fn, Kind.name);
        show(Kind.name, ...values.map((value) => fn(array, 1, value)));
    }
}

function detached() {
    const array = new Int32Array(4);
    array.buffer.transfer();
    return array;
}

function shrinksWhileConverting() {
    const buffer = new ArrayBuffer(16, { maxByteLength: 16 });
    return [new Int32Array(buffer), 3, { valueOf: () => buffer.resize(4) ?? 1 }];
}

const ints = new Int32Array(4);
showFailedGuesses("access", storeAndLoad, (i) => [ints, i % 4, i], [
    ...fixed([ints, 4, 1], [ints, -1, 1], [ints, 0.5, 1], [ints, 0, "7"], [ints, 0, 1n]),
    ...fixed([new Float64Array(4), 0, 0.5], [new BigInt64Array(4), 0, -1n], [detached(), 0, 1]),
    shrinksWhileConverting,
]);
showFailedGuesses(
    "a call that takes the buffer",
    (array, between) => {
        const before = [array[3], array.length];
        Reflect.apply(between, array.buffer, []);
        return [...before, array[3], array.length];
    },
    () => [ints, Object],
    [() => [Int32Array.of(1, 2, 3, 4), ArrayBuffer.prototype.transfer]],
);

// An inlined store meets a constant of a class that it has never seen, on a path that has not run.
const bytes = new Uint8Array(8);
const plain = [1.5, 2.5, 3.5];
function storeIf(array, value, isWanted) {
    if (isWanted) array[1] = value;
}
function storesInEither(value) {
    storeIf(bytes, value, value >= 0);
    storeIf(plain, value, value < 0);
    return [bytes[1], plain[1]];
}
showFailedGuesses("a constant of another class", storesInEither, (i) => [i], fixed([-1]));
