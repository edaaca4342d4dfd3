// Runs the command lines of real npm packages, unmodified. They are installed in the build folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { buildDir, readJson, reheat, save, scratchDir, sourceDir } from "../suites/programs.mjs";
import { assertSameAsNode, node, test } from "./compare.mjs";

const installed = path.join(buildDir, "node-packages");
let isInstalled = false;

/** @param {string} file A path below node_modules. */
function program(file) {
    if (!isInstalled) {
        fs.cpSync(path.join(sourceDir, "conformance/node/packages"), installed, {
            recursive: true,
        });
        const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
        execFileSync("npm", ["ci", ...flags], { cwd: installed });
        isInstalled = true;
    }
    return path.join(installed, "node_modules", file);
}

/** @param {number} status @param {string[]} args @param {string} [input] */
function assertSameEverywhere(status, args, input) {
    const { actual, expected } = assertSameAsNode(args, { input });
    assert.deepEqual([actual.status, actual.stderr], [status, expected.stderr]);
}

test("acorn", () => {
    const acorn = program("acorn/bin/acorn");
    const good = save(
        "good.js",
        "const é = async (x = 1) => `${await x}🔥`; class A { #b = /c/u; }",
    );
    assertSameEverywhere(0, [acorn, "--ecma2023", "--locations", good]);
    assertSameEverywhere(0, [acorn, "--ecma2023", "--compact", program("acorn/dist/acorn.js")]);
    assertSameEverywhere(0, [acorn, "--ecma2023", "--tokenize"], "let x = 1");
    assertSameEverywhere(1, [acorn, "--ecma2023", save("bad.js", "let x = ;")]);
    // It does not catch this error, and the two engines' stack traces differ.
    assert.match(assertSameAsNode([acorn, "absent.js"]).actual.stderr, /ENOENT/);
    assertSameEverywhere(1, [acorn, "--unknown"]);
});

test("js-yaml", () => {
    const yaml = program("js-yaml/bin/js-yaml.js");
    assertSameEverywhere(0, [
        yaml,
        save("good.yaml", "a: &x [1, é, 2001-01-01]\nb: *x\nc: !!binary aGk=\n"),
    ]);
    assertSameEverywhere(0, [yaml], '{"a": [1, {"b": null}]}');
    assertSameEverywhere(0, [yaml, "--help"]);
    assertSameEverywhere(1, [yaml, save("bad.yaml", "a: [1\nb: 2\n")]);
    assertSameEverywhere(2, [yaml, "absent.yaml"]);
    assertSameEverywhere(2, [yaml, "--unknown"]);
});

test("tsc", () => {
    const tsc = program("typescript/bin/tsc");
    const compilerOptions = {
        strict: true,
        target: "es5",
        lib: ["es5"],
        types: [],
        declaration: true,
        sourceMap: true,
    };
    save("project/tsconfig.json", JSON.stringify({ compilerOptions, include: ["src"] }));
    save(
        "project/src/shapes.ts",
        "export enum Kind { Round }\nexport class Box<T> { constructor(public item: T) {} }",
    );
    save(
        "project/src/main.ts",
        'import { Box, Kind } from "./shapes";\nexport const box = new Box([Kind.Round, "é"]);',
    );
    /** @param {string} folder */
    const contents = (folder) =>
        fs
            .readdirSync(path.join(scratchDir, folder))
            .map((name) => [name, fs.readFileSync(path.join(scratchDir, folder, name), "utf8")]);

    const args = [tsc, "-p", "project", "--outDir"];
    const expected = node([...args, "by-node"]);
    assert.equal(expected.status, 0, expected.stdout);
    assert.deepEqual(reheat(["run", "--stats-json=tsc.json", ...args, "by-reheat"]), expected);
    assert.equal(contents("by-node").length, 6);
    assert.deepEqual(contents("by-reheat"), contents("by-node"));
    assert.ok(readJson("tsc.json").tiers.optimizing.compiled > 0);

    const deep = Array(2000).fill("1").join(" + ");
    save("project/src/wrong.ts", `export const n: string = ${deep};\nimport "./absent"; absent();`);
    assertSameEverywhere(2, [tsc, "-p", "project", "--noEmit", "--pretty"]);
    assertSameEverywhere(1, [tsc, "-p", "absent"]);
});
