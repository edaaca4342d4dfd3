// Functions whose code and frames are beyond the reach of arm64's short branches and offsets.

/** Runs a function in the interpreter, then in each tier, also with an operand of a new type. */
function check(name, source, tiers, leastBytes) {
    const reference = new Function("x", source);
    const inputs = [1, 2, 7, 0.5];
    jit.use([]);
    const expected = inputs.map((x) => reference(x));
    jit.use(["baseline", "optimizing"]);
    for (const tier of tiers) {
        const compiled = new Function("x", source);
        jit.compile(compiled, "baseline");
        inputs.slice(0, -1).forEach((x) => compiled(x));
        const bytesBefore = tier === "baseline" ? 0 : jit.stats().code_bytes;
        jit.compile(compiled, tier);
        if (jit.tierOf(compiled) !== tier || jit.stats().code_bytes - bytesBefore < leastBytes) {
            throw new Error(`${name} is not large code of the ${tier} tier`);
        }
        if (inputs.some((x, i) => compiled(x) !== expected[i])) {
            throw new Error(`${name} goes wrong in the ${tier} tier`);
        }
    }
    print(name, expected);
}

const repeat = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("\n");

const loopOf = (statements) => `
    let sum = 0;
    for (let round = 0; round < 3; round++) {
        if (round === x) continue;
        ${repeat(statements, (i) => `sum = (sum + x * ${i + 2}) % 9973;`)}
    }
    return sum;`;

const frameOf = (variables) => `
    ${repeat(variables, (i) => `let v${i} = x + ${i};`)}
    return Math.max(0, 1) + ${repeat(variables, (i) => `v${i} +`)} 0;`;

check("a loop of several mebibytes", loopOf(8000), ["baseline"], 2 << 20);
check("a frame of 80 kibibytes", frameOf(5000), ["baseline"], 0);
check("more than 4 kibibytes of spills", frameOf(600), ["optimizing"], 0);
