// Reheat's parser makes the oracle's bytecode, byte for byte, from real sources: the project's own,
// the packages that the build has fetched, and the npm beside Node. BYTECODE_SOURCES adds a folder.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { buildDir, reference, reheat, sourceDir } from "../suites/programs.mjs";

const folders = [
    path.join(sourceDir, "conformance"),
    path.join(sourceDir, "host-shim"),
    path.join(buildDir, "host-shim"),
    path.join(process.execPath, "../../lib/node_modules/npm"),
    process.env.BYTECODE_SOURCES ?? "",
].filter((folder) => fs.existsSync(folder));

/** @param {string} folder */
function scriptsIn(folder) {
    return fs
        .readdirSync(folder, { recursive: true, encoding: "utf8" })
        .map((name) => path.join(folder, name))
        .filter((file) => /\.[cm]?js$/.test(file) && fs.statSync(file).isFile());
}

test("saved bytecode and syntax errors are the oracle's", () => {
    const files = folders.flatMap(scriptsIn);
    const args = ["--std", "-C", path.join(sourceDir, "conformance/oracle/bytecode-digests.js")];
    const [expected, actual] = [reference, reheat].map((run) =>
        run(args, { input: `${files.join("\n")}\n` }).stdout.split("\n"),
    );
    assert.ok(expected.filter((line) => line.includes(" bytes ")).length > files.length * 0.9);
    assert.deepEqual(actual, expected);
});
