// Checks that scripts run as on qjs-reference however an editor or a system saved them.
import assert from "node:assert/strict";
import test from "node:test";

import { assertSameAsStock, save } from "../suites/programs.mjs";

// It ends in an error, so that lines and columns are compared too.
const program = `function größe(値) {
    return 値.length + \`a
b\`.length;
}
let sum = 0;
for (let i = 0; i < 1000; i++) sum += größe("é");
print(sum);
größe(null);
`;
const BOM = "\uFEFF";
const SHEBANG = "#!/usr/bin/env reheat\n";

/** @param {string} text */
const withCrlf = (text) => text.replaceAll("\n", "\r\n");

const runnable = [
    save("plain.js", program),
    save("bom.js", BOM + program),
    save("crlf.js", withCrlf(program)),
    save("bom-crlf.js", BOM + withCrlf(program)),
    save("shebang.js", SHEBANG + program),
    save("shebang-crlf.js", withCrlf(SHEBANG + program)),
    save("no-final-newline.js", program.trimEnd()),
    save("Meine Skripte/größe (コピー).js", program),
];
for (const file of runnable) {
    for (const flags of [[], ["-C"], ["-m"]]) {
        test(`${file} ${flags}`, () => {
            const { stdout, stderr } = assertSameAsStock([...flags, file], ["--stress=eager"]);
            assert.equal(stdout, "4000\n");
            assert.match(stderr, /^TypeError/);
        });
    }
}

const unreadable = [
    save("utf-16.js", Buffer.from(BOM + program, "utf16le")),
    save("latin-1.js", Buffer.from("let größe = 1;", "latin1")),
    save("bom-shebang.js", BOM + SHEBANG + program),
];
for (const file of unreadable) {
    test(`${file} is refused as on stock`, () => {
        assert.match(assertSameAsStock([file]).stderr, /^SyntaxError/);
    });
}

test("an empty file does nothing", () => {
    assert.deepEqual(assertSameAsStock([save("empty.js", "")]), { status: 0, stdout: "", stderr: "" });
});

test("imports and arguments may be non-ASCII", () => {
    save("données/été.mjs", `${BOM}export const π = 3;\r\n`);
    const main = save("données/main.mjs", "import { π } from './été.mjs'; print(π, scriptArgs[1])");
    assert.equal(assertSameAsStock([main, "日本語"]).stdout, "3 日本語\n");
});
