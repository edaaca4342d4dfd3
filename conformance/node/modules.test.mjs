// Finding and loading modules, in a tree of packages that the test writes.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { save, scratchDir } from "../suites/programs.mjs";
import { assertSameAsNode, test } from "./compare.mjs";

/** A module that exports its own name. */
const NAMED = 'module.exports = require("path").relative(process.cwd(), __filename);';

const tree = {
    "package.json": {
        name: "app",
        exports: { "./self": "./file.js" },
        imports: { "#a": { node: "./file.js" }, "#dep": "main", "#lib/*": "./folder/*.js" },
    },
    "file.js": NAMED,
    "a b.js": NAMED,
    "folder/index.js": NAMED,
    "data.json": '\ufeff{"list": [1]}',
    "broken.json": "{",
    "stray-brace.js": "exports.a = 1; } function unclosed() {",
    "node_modules/main/package.json": { main: "lib/entry" },
    "node_modules/main/lib/entry.js": NAMED,
    "node_modules/main/extra.js": NAMED,
    "node_modules/bare/index.js": 'module.exports = require("main");',
    "node_modules/bare/node_modules/main/index.js": NAMED,
    "node_modules/@scope/mapped/package.json": {
        main: "ignored.js",
        exports: {
            ".": { types: "./x.d.ts", import: "./module.mjs", require: "./script.js" },
            "./parts/*": "./lib/*.js",
            "./parts/private/*": null,
            "./fallback": ["bad", { browser: "./x.js" }, "./script.js"],
            "./escape": "../main/extra.js",
            "./absent": "./absent.js",
        },
    },
    "node_modules/@scope/mapped/script.js": NAMED,
    "node_modules/@scope/mapped/module.mjs": 'export default "module.mjs";',
    "node_modules/@scope/mapped/lib/one.js": NAMED,
    "node_modules/@scope/mapped/lib/private/two.js": NAMED,
    "node_modules/typed/package.json": { type: "module", exports: "./index.js" },
    "node_modules/typed/index.js": "export default typeof require; export const named = 1;",
};
for (const [name, content] of Object.entries(tree)) {
    save(name, typeof content === "string" ? content : JSON.stringify(content));
}
fs.symlinkSync("../folder", path.join(scratchDir, "node_modules/linked"));

const specifiers = JSON.stringify([
    "./file",
    "./file.js",
    "./a b.js",
    "./a%20b.js",
    "./file.js?query",
    "./folder",
    "./folder/",
    "./data",
    "./data.json",
    "./absent.js",
    "main",
    "main/extra",
    "main/extra.js",
    "bare",
    "linked",
    "absent",
    "typed",
    "app/self",
    "#a",
    "#dep",
    "#lib/index",
    "#absent",
    "node:absent",
    ...[
        "",
        "/parts/one",
        "/parts/private/two",
        "/fallback",
        "/escape",
        "/absent",
        "/script.js",
    ].map((part) => `@scope/mapped${part}`),
]);

/** Writes the files and compares the first. @param {Record<string, string>} files */
function compare(files) {
    const [main] = Object.entries(files).map(([name, source]) => save(name, source));
    const { expected } = assertSameAsNode([main]);
    assert.equal(expected.status, 0, expected.stderr);
}

test("require resolves", () =>
    compare({
        "resolve.js": `for (const name of ${specifiers}) {
            try { const value = require(name); console.log(name, value.default ?? value); }
            catch (error) { console.log(name, error.code); }
        }
        try { require("./broken"); } catch (error) { console.log(error.name, error.message.split(": ")[0]); }
        try { require("./stray-brace"); } catch (error) { console.log(error.name); }
        try { require("absent"); } catch (error) { console.log(error.message); }
        console.log(require.resolve("main", { paths: ["node_modules/bare"] }), require("node:fs") === require("fs"));`,
    }));

test("import resolves", () =>
    compare({
        "resolve.mjs": `for (const name of ${specifiers}) {
            console.log(name, await import(name).then((module) => module.default, (error) => error.code));
        }
        console.log(import.meta.url, import.meta.dirname, import.meta.filename, import.meta.resolve("./x y"));`,
    }));

test("CommonJS has cycles, a cache and a module object", () =>
    compare({
        "cycle.js": `exports.early = 1; console.log(require("./other"), this === exports, module.id, module.loaded);
            console.log(module.children.map((child) => child.filename), module.paths, Object.keys(module));
            delete require.cache[require.resolve("./other")]; require("./other");
            for (const attempt of [1, 2]) try { require("./fails"); } catch (error) { console.log(error); }
            sloppy = 1; return;`,
        "other.js":
            'console.log(require("./cycle"), module.parent.id, require.main === module); exports.a = 2;',
        "fails.js": 'console.log("running"); throw "thrown";',
    }));

test("a module imports CommonJS, JSON and built-in modules in order", () =>
    compare({
        "interop.mjs": `import "./first.mjs"; import whole, { a, b, c } from "./assigned.cjs";
            import { x, y, z } from "./literal.cjs"; import { a as again } from "./forward.cjs";
            import data from "./data.json" with { type: "json" };
            import fs, { readFileSync } from "node:fs"; import { createRequire } from "module";
            import * as first from "./first.mjs";
            console.log(whole, a, b, c, x, y, z, again, data, fs.readFileSync === readFileSync, first);
            console.log(createRequire(import.meta.url)("./assigned.cjs") === whole, typeof __dirname);
            process.nextTick(() => console.log("tick")); queueMicrotask(() => console.log("microtask"));`,
        "first.mjs": 'import "./interop.mjs"; console.log("first"); export let value = 1;',
        "assigned.cjs": `console.log("second"); exports.a = 1; module.exports["b"] = 2;
            Object.defineProperty(exports, "c", { value: 3 });`,
        "literal.cjs": "const x = 1, w = 2; module.exports = { x, /* , */ y: w, 'z': w };",
        "forward.cjs": 'module.exports = require("./assigned.cjs");',
    }));

test("generated code imports from beside the main module", () =>
    compare({
        "folder/generated.js": `new Function('return import("./index.js")')().then((m) => console.log(m.default));`,
    }));

test("CommonJS loads ES modules", () =>
    compare({
        "loads.js": `console.log(require("./detected.js").kind, Object.keys(require("typed")));
            for (const name of ["./waits.mjs", "./throws.mjs"]) try { require(name); } catch (e) { console.log(e.code); }
            import("./outer.mjs").then(() => import("./waits.mjs")).then(console.log);`,
        "detected.js": "export const kind = typeof module;",
        "waits.mjs": "export default await 1;",
        "throws.mjs": 'throw { code: "mine" };',
        "outer.mjs": 'import "./inner.cjs";',
        "inner.cjs": 'try { require("./outer.mjs"); } catch (error) { console.log(error.code); }',
    }));
