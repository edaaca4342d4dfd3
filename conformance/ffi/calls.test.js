// Calls with each type, raw memory, a library's lifetime, and what each mistake says.
import * as std from "qjs:std";
import { CFunction, CString, FFIType, dlopen, ptr, read, toArrayBuffer } from "reheat:ffi";

import { same, samplePath, throws } from "./check.js";

const isLoaded = () => std.loadFile("/proc/self/maps").includes("ffi-sample");
{
    const library = dlopen(samplePath, { echo_i32: { args: ["i32"], returns: "i32" } });
    let { echo_i32 } = library.symbols;
    library.close();
    library.close();
    same(library.symbols.echo_i32, undefined);
    same(echo_i32(7), 7);
    same(isLoaded(), true);
    echo_i32 = null;
    gc();
    same(isLoaded(), false);
}

const echo = (type) =>
    dlopen(samplePath, { [`echo_${type}`]: { args: [type], returns: type } }).symbols[
        `echo_${type}`
    ];

// Typed arrays convert numbers by the same rules.
const numbers = [
    0,
    -0,
    1,
    -1,
    1.9,
    -1.9,
    128,
    255,
    256,
    40000,
    2 ** 31,
    2 ** 32 + 5,
    1e30,
    NaN,
    1 / 0,
];
const arrays = {
    i8: Int8Array,
    u8: Uint8Array,
    i16: Int16Array,
    u16: Uint16Array,
    i32: Int32Array,
    u32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
};
for (const [type, TypedArray] of Object.entries(arrays)) {
    const call = echo(type);
    for (let round = 0; round < 100; round++) {
        numbers.forEach((number) => same(call(number), TypedArray.of(number)[0]));
    }
    same(read[type](TypedArray.of(0, -3), TypedArray.BYTES_PER_ELEMENT), TypedArray.of(-3)[0]);
    throws(() => call("1"), new RegExp(`^echo_${type}: argument 1 \\(${type}\\) must be a number`));
}
same(echo("i64")(-(2n ** 63n)), -(2n ** 63n));
same(echo("i64")(-2.5), -2n);
same(echo("u64")(-1), 2n ** 64n - 1n);
same([true, false, 2, 0].map((value) => echo("bool")(value)).join(), "true,false,true,false");
same(echo("ptr")(null), null);
same(echo("ptr")(2 ** 40), 2 ** 40);
same(echo("cstring")("héllo 🔥"), "héllo 🔥");
same(echo("cstring")(Uint8Array.of(104, 105, 0)), "hi");
same(echo("cstring")(null), null);

const args = ["i8", "f32", "u16", "f64", "i32", "i64", "u8", "i16", "u32", "i8", "i32"];
const { digits } = dlopen(samplePath, { digits: { args, returns: FFIType.double } }).symbols;
same(digits(1, 2, 3, 4, 5, 6n, 7, 8, 9, 1, 2), 12345678912);

const libc = dlopen("libc.so.6", {
    dlsym: { args: ["ptr", "cstring"], returns: "function" },
    memset: { args: ["ptr", "i32", "u64"] },
    strtok: { args: ["cstring", "cstring"], returns: "cstring" },
}).symbols;
const bytes = new Uint8Array(5);
same(libc.memset(bytes.subarray(1), 65, 2), undefined);
same(bytes.join(), "0,65,65,0,0");
same(ptr(bytes.subarray(2)), ptr(bytes.buffer, 2));
same(CString(ptr(bytes), 1), "AA");
same(`${new CString(ptr(bytes), 1, 1)}`, "A");
new Uint8Array(toArrayBuffer(ptr(bytes), 4, 1))[0] = 9;
same(bytes[4], 9);
same(CFunction({ ptr: libc.dlsym(null, "abs"), args: ["i32"], returns: "i32" })(-4), 4);

const text = "a,b";
same(libc.strtok(text, ","), "a");
same(text.charCodeAt(1), 44);

throws(() => dlopen("libabsent.so", {}), /cannot open the library 'libabsent\.so'/);
throws(() => dlopen("libm.so.6", { absent: {} }), /symbol 'absent' in 'libm\.so\.6'/);
throws(() => dlopen("libm.so.6", { cos: { args: ["real"] } }), /^cos: unknown type 'real'/);
throws(() => dlopen("libm.so.6", { cos: { returns: "f128" } }), /^cos: unknown type 'f128'/);
throws(() => dlopen("libm.so.6", { cos: { args: ["void"] } }), /^cos: argument 1 .* 'void'/);
throws(() => dlopen("libm.so.6", { cos: { args: Array(33).fill("i8") } }), /at most 32/);
throws(() => dlopen("libm.so.6", { cos: "f64" }), /^cos: the definition/);
throws(() => dlopen("libm.so.6"), /object of definitions/);
throws(() => echo("f64")(), /^echo_f64: expected 1 argument, but got 0/);
throws(() => echo("f64")(1, 2), /^echo_f64: expected 1 argument, but got 2/);
throws(() => read.u8(null), /pointer is null/);
throws(() => toArrayBuffer(bytes, 0, -1), /length/);
throws(() => libc.memset([1], 0, 1), /^memset: argument 1 \(ptr\)/);
bytes.buffer.transfer();
throws(() => libc.memset(bytes, 0, 1), /detached/);
