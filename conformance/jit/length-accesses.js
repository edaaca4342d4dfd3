// Every form of access to `length` sees its present value, on every kind of receiver.
// flags: --tiers=baseline,optimizing
// flags: --tiers=optimizing

const reads = ["r.length", "r?.length", "r['length']", "(r.length ??= -1)", "(r.length ||= -1)", "(({ length }) => length)(r)"];
const updates = ["r.length += 1", "r.length++", "--r.length", "r.length &&= 1", "r['length'] = 1", "[r.length] = [2]"];

const receivers = {
    array: ["[1, 2, 3]", "r.push(0)", "r.pop()", "r[r.length] = 0"],
    "heir of an array": ["Object.create(base)", "base.push(0)"],
    object: ["{ length: 3 }"],
    string: ["'abc' + (i & 7)"],
    "typed array": ["new Uint8Array(i & 7)"],
    arguments: ["(function () { return arguments; })(1, 2)"],
    closure: ["(a, b) => a + b"],
};

// Read, change, read. The receiver is made outside the function, or inside it where it is virtual.
for (const [kind, [make, ...changes]] of Object.entries(receivers)) {
    for (const isLocal of [false, true]) {
        const steps = [...changes, ...updates].map(
            (change, k) => `s += ${reads[k % reads.length]}; ${change}; s = s * 3 + ${reads[(k + 3) % reads.length]} | 0;`,
        );
        const again = reads.map((read) => `s += ${read}; ${changes[0] ?? updates[0]}; s = s * 3 + ${read} | 0;`);
        const body = `${isLocal ? `r = ${make};` : ""} let s = 0; ${again.join("")} ${steps.join("")} return s;`;
        const subject = new Function("r", "base", "i", body);
        const makeReceiver = new Function("base", "i", `return ${make};`);
        let total = 0;
        for (let i = 0; i < HOT_CALLS * 2; i++) {
            const base = [1, 2];
            total = (total + Reflect.apply(subject, undefined, [makeReceiver(base, i), base, i])) | 0;
            if (i === 200 && hasOptimizer) {
                jit.compile(subject, "optimizing");
            }
        }
        assertTier(subject, kind);
        show(kind, isLocal, total);
    }
}
assertNothingDeclined();
