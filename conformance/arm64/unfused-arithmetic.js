// The exact product of these differs from the rounded one, so a fused multiply-add gives no zero.

const factor = 1 + 2 ** -30;
const square = factor * factor;

for (const tier of ["baseline", "optimizing"]) {
    for (const expression of ["a * a - b", "b - a * a", "-b + a * a"]) {
        const compiled = new Function("a", "b", `return ${expression};`);
        jit.compile(compiled, "baseline");
        compiled(factor, square);
        jit.compile(compiled, tier);
        if (compiled(factor, square) !== 0 || jit.tierOf(compiled) !== tier) {
            throw new Error(`${expression} is wrong, or not compiled, in the ${tier} tier`);
        }
    }
}

// The engine's own C code rounds twice as well.
print(Date.UTC(1970, 0, 213503982336, 0, 0, 0, -18446744073709552000));
