// Checks that the reports are well formed, whatever the names and messages in them hold.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { scratchDir } from "../../suites/programs.mjs";
import { again, conform, makeCheckout, makeFolder, withMetadata } from "./made-up-suites.mjs";

const awkward = `it's "<a&b>" $(echo x) \\ %s é`;
const unprintable = "it's \\ line\nbreak\u001b[31m";

/** @param {string} name A file in the scratch folder. */
const readUtf8 = (name) =>
    new TextDecoder("utf-8", { fatal: true }).decode(fs.readFileSync(path.join(scratchDir, name)));

/** @param {string} text */
const hasControlCharacter = (text) => /[^\P{Cc}\n]/u.test(text);

/**
 * Asserts that XML of the subset that the runner writes is well formed, and returns its elements.
 * @param {string} xml
 */
function parseElements(xml) {
    assert.ok(!hasControlCharacter(xml));
    const text = `(?:[^<>&"]|&#\\d+;)`;
    const token = new RegExp(`<(/?)(\\w+)((?: \\w+="${text}*")*)(/?)>|${text}+`, "gy");
    const body = xml.replace(/^<\?xml .*?\?>/, "");
    const tokens = [...body.matchAll(token)];
    assert.equal(tokens.map(([whole]) => whole).join(""), body);

    /** @type {Record<string, string>[]} */
    const elements = [];
    /** @type {string[]} */
    const open = [];
    for (const [, closes, tag, attributes, isEmpty] of tokens.filter(([, , tag]) => tag)) {
        if (closes) {
            assert.equal(open.pop(), tag);
            continue;
        }
        const pairs = [...attributes.matchAll(/(\w+)="(.*?)"/g)].map(([, name, value]) => [
            name,
            value.replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(Number(code))),
        ]);
        elements.push({ tag, ...Object.fromEntries(pairs) });
        if (!isEmpty) {
            open.push(tag);
        }
    }
    assert.deepEqual(open, []);
    return elements;
}

test("JSON and JUnit count the same runs", () => {
    const once = "flags: [noStrict]\n";
    const checkout = makeCheckout({
        "passes.js": "",
        "fails.js": withMetadata(once, "throw 1"),
        "skipped.js": withMetadata(`${once}features: [Temporal]`, ""),
    });
    const folder = makeFolder({ "wrong.js": "", "wrong.out": "x" });
    const { report, lastRow } = conform([...again, "--junit=report.xml", checkout, folder]);
    assert.deepEqual([report.format, report.tests, report.problems], [1, 4, 2]);
    const { passed, engine_fails, skipped, wrong_output } = lastRow;
    assert.deepEqual([passed, engine_fails, skipped, wrong_output], [2, 1, 1, 1]);

    const elements = parseElements(readUtf8("report.xml"));
    /** @param {string} name */
    const named = (name) => elements.filter(({ tag }) => tag === name);
    assert.deepEqual(
        named("testsuite").map((suite) => [suite.name, suite.tests, suite.failures, suite.skipped]),
        ["interpreter", "again"].map((name) => [name, "5", "1", "2"]),
    );
    const counts = ["testcase", "failure", "skipped"].map((tag) => named(tag).length);
    assert.deepEqual(counts, [10, 2, 4]);
});

for (const name of [awkward, unprintable]) {
    test(`${JSON.stringify(name)} stays text everywhere`, () => {
        const folder = makeFolder({
            [`${name}.js`]: String.raw`print("]]>\0\x1b\ud800\uffff")`,
            [`${name}.out`]: "<&>\n",
        });
        const flags = `--tiers 'none'`;
        const { stdout, findings, lastRow } = conform([
            `--config=${name}=${flags}`,
            "--junit=report.xml",
            folder,
        ]);
        assert.ok(!hasControlCharacter(stdout));
        assert.deepEqual([lastRow.name, lastRow.flags], [name, flags]);
        assert.equal(JSON.parse(readUtf8("report.json")).findings[1].test, `${folder}/${name}.js`);

        const inXml = name.replace("\u001b", "\\x1b");
        const lastCase = parseElements(readUtf8("report.xml")).at(-2);
        assert.deepEqual([lastCase?.classname, lastCase?.name], [inXml, `${folder}/${inXml}.js`]);

        const command = `${findings[1].reproduce} --json second.json`;
        assert.equal(spawnSync("bash", ["-c", command], { cwd: scratchDir }).status, 1);
        assert.deepEqual(JSON.parse(readUtf8("second.json")).findings, findings);
    });
}

test("a file name that is not UTF-8 leaves the reports valid", () => {
    const checkout = makeCheckout({});
    fs.mkdirSync(path.join(scratchDir, checkout, "test"));
    const stem = Buffer.from(path.join(scratchDir, checkout, "test/caf"));
    fs.writeFileSync(Buffer.concat([stem, Buffer.from("\xe9.js", "latin1")]), "throw 1");
    conform([...again, "--junit=report.xml", checkout]);
    assert.equal(JSON.parse(readUtf8("report.json")).findings[0].test, "test/caf\ufffd.js");
    const elements = parseElements(readUtf8("report.xml"));
    assert.ok(elements.some(({ name }) => name === "test/caf\\xe9.js"));
});
