// Calls from C into JavaScript.
import { JSCallback, dlopen, read } from "reheat:ffi";

import { same, samplePath, thrownBy, throws } from "./check.js";

const values = {
    bool: true,
    i8: -128,
    u8: 255,
    i16: -32768,
    u16: 65535,
    i32: -(2 ** 31),
    u32: 2 ** 32 - 1,
    i64: -(2n ** 63n),
    u64: 2n ** 64n - 1n,
    f32: 1.5,
    f64: -0,
    ptr: 2 ** 40,
};
for (const [type, value] of Object.entries(values)) {
    const name = `relay_${type}`;
    const { symbols } = dlopen(samplePath, { [name]: { args: ["function", type], returns: type } });
    const callback = new JSCallback((seen) => (same(seen, value), seen), {
        args: [type],
        returns: type,
    });
    same(symbols[name](callback, value), value);
    same(symbols[name](callback.ptr, value), value);
    callback.close();
    same(callback.ptr, null);
    throws(() => symbols[name](callback, value), /open JSCallback/);
}

const { qsort } = dlopen("libc.so.6", {
    qsort: { args: ["ptr", "u64", "u64", "function"] },
}).symbols;
const comparator = (compare) => new JSCallback(compare, { args: ["ptr", "ptr"], returns: "i32" });
const ascending = comparator((a, b) => read.i32(a) - read.i32(b));
function sort(callback, length = 2000) {
    const numbers = Int32Array.from({ length }, (_, i) => (i * 7919) % length);
    qsort(numbers, length, 4, callback);
    return numbers.every((number, i) => number === i);
}
same(sort(ascending), true);

for (const thrown of [new Error("boom"), undefined]) {
    let calls = 0;
    const failing = comparator(() => {
        calls++;
        throw thrown;
    });
    same(
        thrownBy(() => sort(failing)),
        thrown,
    );
    same(calls, 1);
    // An inner call's exception is its own.
    const nesting = comparator(
        (a, b) => (thrownBy(() => sort(failing, 3)), read.i32(a) - read.i32(b)),
    );
    same(sort(nesting, 20), true);
}
same(sort(ascending), true);
throws(() => sort(comparator(() => "1")), /the result \(i32\) must be a number/);
throws(() => sort(() => 0), /^qsort: argument 4 \(function\) .* new JSCallback/);
throws(() => new JSCallback(1, {}), /must be a function/);
throws(() => new JSCallback(() => {}, { args: ["int128"] }), /unknown type 'int128'/);

{
    let closing = comparator(() => {
        closing.close();
        closing = null;
        gc();
        return 0;
    });
    throws(() => sort(closing.ptr), /has been closed/);
}

const { keep, call_kept, call_kept_on_thread } = dlopen(samplePath, {
    keep: { args: ["function"] },
    call_kept: { args: ["i32"], returns: "i32" },
    call_kept_on_thread: { returns: "i32" },
}).symbols;
const keepFunction = (fn) => keep(new JSCallback(fn, { args: ["i32"], returns: "i32" }));

// A function with scalar arguments can run script too, however hot its caller is.
let total = 0;
keepFunction((n) => (total += n));
gc();
for (let i = 1; i <= 5000; i++) {
    same(call_kept(1), i);
    same(total, i);
}
same(call_kept_on_thread(), 0);
same(total, 5000);

keepFunction((n) => call_kept(n + 1));
throws(() => call_kept(0), /stack/);
