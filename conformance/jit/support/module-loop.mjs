// A loop at the top level of a module, for loop-entry.js.

const first = globalThis.jit?.currentTier() ?? "interpreter";
let tier = first;
let sum = 0;
for (let i = 0; i < 20000; i++) {
    sum = (sum * 31 + i) | 0;
    tier = globalThis.jit?.currentTier() ?? "interpreter";
}
export default [first, tier, sum];
