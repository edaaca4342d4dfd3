// Optimized code calls C directly, and gets what the ordinary call gets.
import { dlopen, JSCallback } from "reheat:ffi";

import { same, samplePath, throws } from "./check.js";

const numbers = [0, -0, 1, -1, 1.9, -1.9, 128, 40000, 2 ** 31, 2 ** 32 + 5, 2 ** 63, 1e30, NaN];
const types = "bool i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 ptr".split(" ");

function optimizedCaller(symbol, list) {
    const call = new Function("symbol", "a", `return symbol(${list})`);
    for (let i = 0; i < 2500; i++) {
        Reflect.apply(call, null, [symbol, i]);
    }
    same(jit.tierOf(call), "optimizing");
    same(/= foreign/.test(jit.ir(call)) && !/= call/.test(jit.ir(call)), true);
    return (a) => Reflect.apply(call, null, [symbol, a]);
}

for (const type of types) {
    const name = `echo_${type}`;
    const echo = dlopen(samplePath, { [name]: { args: [type], returns: type } }).symbols[name];
    const call = optimizedCaller(echo, "a");
    const exits = jit.stats().deopt.exits;
    const expected = numbers.map((number) => Reflect.apply(echo, null, [number]));
    numbers.forEach((number, i) => same(call(number), expected[i]));
    same(jit.stats().deopt.exits, exits);
    throws(() => call("1"), /argument 1/);
}

const { ldexp, fmaf } = dlopen("libm.so.6", {
    ldexp: { args: ["f64", "i32"], returns: "f64" },
    fmaf: { args: ["f32", "f32", "f32"], returns: "f32" },
}).symbols;
same(optimizedCaller(ldexp, "1.5, a & 7")(3), 12);
same(optimizedCaller(fmaf, "a, 2, 0.25")(3), 6.25);

// C may keep a callback, so no call is direct while one is open.
const { keep, call_kept } = dlopen(samplePath, {
    keep: { args: ["function"], returns: "void" },
    call_kept: { args: ["i32"], returns: "i32" },
}).symbols;
const { abs } = dlopen("libc.so.6", { abs: { args: ["i32"], returns: "i32" } }).symbols;
const callAbs = optimizedCaller(abs, "a");
const callback = new JSCallback((n) => n + 1, { args: ["i32"], returns: "i32" });
keep(callback);
const exits = jit.stats().deopt.exits;
same(callAbs(-2), 2);
same(jit.stats().deopt.exits, exits + 1);
let sum = 0;
for (let i = 0; i < 20000; i++) {
    sum += call_kept(i);
}
same(sum, 200010000);
callback.close();
