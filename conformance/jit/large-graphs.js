// A long function is optimized as long as the work stays in proportion to its length. One whose
// exits would each list most of its variables is declined, and runs on in a lower tier.
// flags: --tiers=baseline,optimizing

const repeat = (count, piece) => Array.from({ length: count }, (unused, k) => piece(k)).join("\n");
const opaque = new Function("x", "eval(''); return x;");

const proportionate = {
    loops: `let s = 0; ${repeat(300, (k) => `for (let i = 0; i < 2; i++) s = s + i ^ ${k};`)} return s;`,
    "escaping closures": `let s = 0; ${repeat(200, (k) => `let v${k} = x; s += opaque(() => v${k}++)();`)} return s;`,
    finally: `let s = 0; ${repeat(500, (k) => `try { s += x; } finally { s ^= ${k}; }`)} return s;`,
    "back edges": `let s = 0, i = 0; while (i < 500) switch (i++) { ${repeat(500, (k) => `case ${k}: s += x ^ ${k}; continue;`)} } return s;`,
    "sparse cases": `let s = 0; for (let i = 0; i < 500; i++) switch (i * 99) { ${repeat(500, (k) => `case ${k * 99}: s += x ^ ${k}; break;`)} } return s;`,
};
const disproportionate = {
    "held closures": `${repeat(600, (k) => `let v${k} = x; const f${k} = () => v${k}++;`)} return ${repeat(600, (k) => `f${k}() +`)} 0;`,
    "held results": `${repeat(1500, (k) => `const v${k} = opaque(opaque);`)} return x;`,
};

function warm(body) {
    const subject = new Function("x", "opaque", body);
    if (hasJit) {
        jit.compile(subject, "baseline");
    }
    subject(0, opaque);
    subject(1, opaque);
    return subject;
}

for (const [name, body] of Object.entries(proportionate)) {
    const subject = warm(body);
    if (hasJit) {
        jit.compile(subject, "optimizing");
    }
    show(name, subject(2, opaque));
    assertTier(subject, name);
}

for (const [name, body] of Object.entries(disproportionate)) {
    const subject = warm(body);
    if (hasJit) {
        assertThrows(() => jit.compile(subject, "optimizing"), Error, /too costly to optimize for its size/);
    }
    show(name, subject(2, opaque));
    assertTier(subject, name, "baseline");
}
