// Checks the interactive mode, fed through a pipe.
import assert from "node:assert/strict";
import test from "node:test";

import { reheat, save } from "../suites/programs.mjs";

const cases = [
    ["values", "1 + 1\n'a'\n[1, { b: 2 }]\nSymbol('s')\nundefined\n", '2\n"a"\n[1,{"b":2}]\nSymbol(s)\n'],
    ["declarations last", "let a = 2\na * 3\n", "6\n"],
    ["a function over several lines", "function f(x) {\n\n  return x * 2;\n}\nf(\n4)\n", "8\n"],
    ["a template over several lines", "`a\nb`\n", '"a\\nb"\n'],
    ["a comment over several lines", "/* a\n*/ 7\n", "7\n"],
    ["await", "await Promise.resolve(5)\n", "5\n"],
    ["jobs run between lines", "void Promise.resolve().then(() => print(1))\n2\n", "1\n2\n"],
    ["the system modules", "typeof os.now\n", '"function"\n'],
    ["a cyclic object", "const o = {}; o.o = o\n", "[object Object]\n"],
    ["an unhandled rejection", "void Promise.reject(1)\n2\n", "2\n"],
    ["CRLF and no final newline", "1\r\n2", "1\n2\n"],
];
for (const [name, input, stdout] of cases) {
    test(name, () => assert.deepEqual(reheat([], { input }), { status: 0, stdout, stderr: "" }));
}

test("errors are printed and the loop goes on", () => {
    const { status, stdout, stderr } = reheat([], { input: "null.x\n1 1\n'open\n3\n" });
    assert.deepEqual({ status, stdout }, { status: 0, stdout: "3\n" });
    assert.deepEqual(stderr.match(/^\w+Error/gm), ["TypeError", "SyntaxError", "SyntaxError"]);
});

test("input that ends half way is an error", () => {
    assert.match(reheat([], { input: "[1,\n" }).stderr, /^SyntaxError/);
});

test("-i continues after a script", () => {
    const script = save("setup.js", "var ready = 41");
    assert.equal(reheat(["-C", "-i", script], { input: "ready + 1\n" }).stdout, "42\n");
});
