// Names in the text of stack traces, and in functions that declare very many.

function traceThrough(name, depth = 0) {
    const inner = () => (depth-- ? inner() : new Error("made").stack);
    return Object.defineProperty(inner, "name", { value: name })();
}
for (const name of ["plain", "", 'q"\\\n', "é", "Ā", "a\0b", 5, "n".repeat(3000)]) {
    show("name", traceThrough(name));
}
try {
    [1].forEach(() => null.missing);
} catch (error) {
    show("thrown by the engine", error.stack);
}
show("barrier", std.evalScript("new Error().stack", { backtrace_barrier: true }));

const filler = Array.from({ length: 100 }, (_, i) => `const c${i} = ${i};`).join("");
const bodies = [
    "return [c0, c99, (() => c50)(), typeof absent, Math.abs(-1), p, arguments.length];",
    "{ let c5 = 'inner', only = 1; { return [c5, only, (() => c5 + c6)()]; } }",
    "{ let gone = 1; } { return [typeof gone, (() => typeof gone)()]; }",
    "{ let twice = 1; } var twice = 2; return (() => twice)();",
    "with ({ c7: 'with', absent: 1 }) { return [c7, c8, absent, (() => c7)()]; }",
    "eval('var added = c9'); return [added, eval('c10'), (() => added)()];",
    "c3 = 1;",
    "(() => { c3++; })();",
    "return late; let late;",
    "let c4;",
    "var c4;",
    "{ var hoisted; } let hoisted;",
    "let p;",
    "try { throw 1; } catch (c2) { return c2; }",
    "{ function inBlock() { return c1; } } return inBlock();",
    "class C { static #x = c11; static y = C.#x + c12; } return C.y;",
];
for (const body of bodies) {
    for (const parameters of ["p", "p = typeof c1, q = () => typeof c2"]) {
        print(outcomeOf(() => new Function(parameters, filler + body)()));
    }
    print(outcomeOf(() => (0, eval)(filler + body.replaceAll("return", ""))));
}

// The string comes last, since the stock engine leaks a limit that is replaced.
for (const limit of [0, 1, 3, 2.5, 100, -1, undefined, "2"]) {
    Error.stackTraceLimit = limit;
    show("limit", traceThrough("deep", 70));
}
