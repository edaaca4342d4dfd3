// Installs the build, moves the result, and uses it as a user, a host and an embedder would.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { buildDir, save, scratchDir, sourceDir } from "../suites/programs.mjs";
import { built, busyTiers, hotResult, outputOf, printHotResult, withStats } from "./hosts.mjs";

const prefix = path.join(scratchDir, "moved here");
const example = path.join(sourceDir, "examples/embedder");
const embedderOutput = /^832040\nbaseline compiled [1-9]\d*\noptimizing compiled [1-9]/;

outputOf("cmake", ["--install", buildDir, "--prefix", path.join(scratchDir, "installed")]);
fs.renameSync(path.join(scratchDir, "installed"), prefix);

/**
 * @param {string} source
 * @param {string} folder
 */
function buildWithCMake(source, folder) {
    outputOf("cmake", ["-S", source, "-B", folder, "-G", "Ninja", `-DCMAKE_PREFIX_PATH=${prefix}`]);
    outputOf("cmake", ["--build", folder]);
}

test("reheat finds the installed tiers, also through a link", () => {
    const link = path.join(scratchDir, "link");
    fs.symlinkSync(path.join(prefix, "bin/reheat"), link);
    assert.equal(outputOf(link, printHotResult, withStats), hotResult);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
    assert.ok(outputOf(link, ["tiers"]).includes(`${prefix}/lib/reheat/tiers/`));
});

test("no library lands where the dynamic linker looks by itself", () => {
    assert.deepEqual(fs.readdirSync(path.join(prefix, "lib")), ["cmake", "pkgconfig", "reheat"]);
});

test("the man page has the program's version", () => {
    const page = fs.readFileSync(path.join(prefix, "share/man/man1/reheat.1"), "utf8");
    const version = outputOf(path.join(prefix, "bin/reheat"), ["--version"]).split(" ")[1];
    assert.ok(page.includes(`"Reheat ${version}"`));
});

test("the example embedder builds with find_package", () => {
    buildWithCMake(example, "embedder");
    assert.match(outputOf("embedder/embedder"), embedderOutput);
});

test("the example embedder builds with pkg-config", () => {
    // The output of pkg-config is escaped for a shell to read again.
    const command = 'eval "cc \\"\\$1\\" -o by-pkg-config $(pkg-config --cflags --libs reheat)"';
    const env = { PKG_CONFIG_PATH: path.join(prefix, "lib/pkgconfig") };
    outputOf("sh", ["-c", command, "sh", path.join(example, "main.c")], env);
    assert.match(outputOf("./by-pkg-config"), embedderOutput);
});

test("a host that links the engine's qjs target gets the JIT", () => {
    save(
        "host/CMakeLists.txt",
        `cmake_minimum_required(VERSION 3.25)
        project(Host LANGUAGES C)
        find_package(Reheat REQUIRED)
        add_executable(host "${built("engine/stock/qjs.c")}" "${sourceDir}/cmake/empty_bytecode.c")
        target_compile_definitions(host PRIVATE _GNU_SOURCE)
        target_link_libraries(host PRIVATE qjs)`,
    );
    buildWithCMake("host", "host/build");
    assert.equal(outputOf("host/build/host", printHotResult, withStats), hotResult);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
});
