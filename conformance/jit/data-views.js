// The getters and setters of a DataView are compiled in line, and notice each change of its buffer.
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

function buffer(options) {
    const made = new ArrayBuffer(16, options);
    new Uint8Array(made).set([129, 2, 67, 132, 5, 198, 7, 72, 9, 138, 75, 12, 205, 14, 79, 144]);
    return made;
}
const plain = () => new DataView(buffer());
function changed(change, ...range) {
    const view = new DataView(buffer({ maxByteLength: 32 }), ...range);
    change(view.buffer);
    return view;
}
const shrink = (length) => (resizable) => resizable.resize(length);

const places = [
    ...[8, 9, 12, 13, 14, 15, 16, -1, 2 ** 31 - 1, 1.5, "2", undefined].map((at) => () => [plain(), at]),
    () => [new DataView(buffer(), 3, 9), 1],
    () => [new DataView(buffer(), 3, 9), 8],
    () => [new DataView(new SharedArrayBuffer(16)), 1],
    () => [changed((made) => made.transfer()), 0],
    () => [changed(shrink(4)), 2],
    () => [changed(shrink(4), 0, 12), 0],
    () => [changed(shrink(4), 8), 0],
    () => [changed(shrink(32), 8), 16],
    () => [Object.setPrototypeOf(new Uint8Array(16), DataView.prototype), 0],
];
const numbers = [-1, 0x12345678, 2 ** 32 + 5, -0, 0.1, 1e40, -Infinity, "7", true, 1n];

// Each case meets code that has seen only the usual one.
function meet(source, cases) {
    const results = cases.map((make) => {
        const fn = copyOf(source);
        const view = plain();
        heat(fn, (i) => [view, 1, 77, i & 1], 120);
        if (hasOptimizer && jit.tierOf(fn) !== "optimizing") {
            jit.compile(fn, "optimizing");
        }
        const args = make();
        const result = outcomeOf(fn, args);
        return `${result} ${outcomeOf(() => new Uint8Array(args[0].buffer).toHex())}`;
    });
    print(source, results.join("\n"));
}

for (const type of ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"]) {
    for (const order of ["", ", true", ", little"]) {
        const get = `(view, at, value, little) => view.get${type}(at${order})`;
        const set = `(view, at, value, little) => view.set${type}(at, value${order})`;
        const orders = [0, 1, "", {}].map((little) => () => [plain(), 3, -2, little]);
        meet(get, [...places, ...orders]);
        meet(set, [
            ...places.map((place) => () => [...place(), -3]),
            ...numbers.map((value) => () => [plain(), 2, value]),
            ...orders,
        ]);
        const both = copyOf(`(view, x, little) => (view.set${type}(1, x${order}), view.get${type}(1${order}))`);
        const view = plain();
        show(type, heat(both, (i) => [view, i, i & 1]));
        assertAllocatesNothing(both, `a view's ${type}`);
    }
}

// Views and typed arrays share their bytes, and floats of the other order share a scratch place.
showSurprises(
    "aliases",
    (view, bytes, x) => {
        const before = view.getUint16(0) + bytes[1];
        bytes[0] = x;
        const between = view.getUint16(0);
        view.setInt8(1, x);
        const one = view.getFloat64(0);
        const other = view.getFloat32(8);
        view.setFloat64(8, one);
        return [before, between, bytes[1], one, other, view.getFloat32(8), view.getUint32(0), view.getUint32(0) | 0];
    },
    () => ((view) => [view, new Uint8Array(view.buffer), 5])(plain()),
    [() => ((view) => [view, new Uint8Array(view.buffer), 200])(plain())],
);

showSurprises(
    "in a loop",
    (view, change) => {
        let sum = 0;
        for (let i = 0; i < 8; i++) {
            sum += view.getInt16(i);
            if (i === 3) {
                change(view.buffer);
            }
        }
        return sum;
    },
    () => [changed(Boolean), Boolean],
    [shrink(6), shrink(32), (made) => made.transfer()].map((change) => () => [changed(Boolean), change]),
);

for (const fn of [
    (view) => view.getInt8(),
    (view) => view.setInt8(0),
    (view) => view.getInt16("1", {}),
    (view) => view.setFloat64(0, "1"),
    (view) => view.setInt16(-1, null),
    (view) => view.getInt8.call(1, 0),
    (view) => view.getFloat32.call({}, 0),
]) {
    print(fn, heat(fn, () => [plain()]));
}
if (ArrayBuffer.prototype.transferToImmutable) {
    meet("(view) => view.setInt8(0, 1)", [() => [new DataView(buffer().transferToImmutable())]]);
}

assertNothingDeclined();
