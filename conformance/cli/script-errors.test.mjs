// Checks that a failing script prints and exits exactly as it does on qjs-reference.
import assert from "node:assert/strict";
import test from "node:test";

import { assertSameAsStock, save } from "../suites/programs.mjs";

const hotThrow = `function inner(o) {
    return o.x.y;
}
function outer(o) {
    return inner(o) + 1;
}
for (let i = 0; i < 50000; i++) outer({ x: { y: i } });
print("warm");
outer({});
`;
save("broken.mjs", "export const a = ;");
save("library.mjs", "export const a = 1;");

/** @type {[string, string[], RegExp][]} */
const cases = [
    ["an error in hot code", ["-C", save("hot.js", hotThrow)], /at inner \(hot\.js:2:/],
    ["an error in a hot module", ["-m", "hot.js"], /at outer \(hot\.js:5:/],
    ["a syntax error", [save("syntax.js", "print(1);\nlet let = ;")], /^SyntaxError/],
    ["a thrown string", ["-C", "-e", "throw 'plain'"], /^plain/],
    ["a thrown object with no text", ["-C", "-e", "throw Object.create(null)"], /exception/],
    ["a cause", ["-e", "throw new Error('a', { cause: new TypeError('b') })"], /Caused by/],
    ["an unhandled rejection", ["-e", "Promise.reject(new Error('late'))"], /unhandled promise/],
    ["a rejected top-level await", ["-e", "await Promise.reject(new Error('no'))"], /Error: no/],
    ["an error in a timer", ["--std", "-e", "os.setTimeout(() => null.x, 0)"], /TypeError/],
    ["endless recursion", ["-C", "-e", "(function f() { f() })()"], /^RangeError/],
    ["a missing file", ["absent.js"], /^absent\.js: /],
    ["a missing include", ["-I", "absent.js", "-e", "print(1)"], /^absent\.js: /],
    ["an error in an include", ["-I", "syntax.js", "-e", "print(1)"], /^SyntaxError/],
    ["a missing import", [save("a.mjs", "import './absent.mjs'")], /absent\.mjs/],
    ["a broken import", [save("b.mjs", "import './broken.mjs'")], /broken\.mjs:1/],
    ["a missing export", [save("c.mjs", "import { b } from './library.mjs'")], /^SyntaxError/],
];

for (const jitFlags of [["--tiers=none"], [], ["--stress=eager"]]) {
    for (const [name, args, stderr] of cases) {
        test(`${name} ${jitFlags}`, () => {
            const outcome = assertSameAsStock(args, jitFlags);
            assert.equal(outcome.status, 1);
            assert.match(outcome.stderr, stderr);
        });
    }
}

test("std.exit sets the status and flushes output", () => {
    const outcome = assertSameAsStock(["--std", "-e", "std.puts('bye'); std.exit(7)"]);
    assert.deepEqual(outcome, { status: 7, stdout: "bye", stderr: "" });
});
