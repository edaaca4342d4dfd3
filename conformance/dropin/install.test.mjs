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
 * @param {string} search
 */
function buildWithCMake(source, folder, search = prefix) {
    outputOf("cmake", ["-S", source, "-B", folder, "-G", "Ninja", `-DCMAKE_PREFIX_PATH=${search}`]);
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
    assert.deepEqual(fs.readdirSync(path.join(prefix, "lib/pkgconfig")), ["reheat.pc"]);
    assert.deepEqual(fs.readdirSync(path.join(prefix, "lib/cmake")), ["Reheat"]);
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

const hostSources = [built("engine/stock/qjs.c"), path.join(sourceDir, "cmake/empty_bytecode.c")];

/** @param {string} host */
function assertHasJit(host) {
    assert.equal(outputOf(host, printHotResult, withStats), hotResult);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
}

for (const [name, finding, folder, isShared] of /** @type {const} */ ([
    ["reheat", "find_package(Reheat REQUIRED)", "", true],
    ["static", "set(REHEAT_STATIC ON)\nfind_package(Reheat REQUIRED)", "", false],
    ["qjs", "find_package(qjs 0.17 REQUIRED)\nfind_package(quickjs-ng REQUIRED)", "lib/reheat", true],
])) {
    test(`a host that links the engine's qjs target gets the JIT: ${name}`, () => {
        save(
            `${name}/CMakeLists.txt`,
            `cmake_minimum_required(VERSION 3.25)
            project(Host LANGUAGES C)
            ${finding}
            add_executable(host "${hostSources.join('" "')}")
            target_compile_definitions(host PRIVATE _GNU_SOURCE)
            target_link_libraries(host PRIVATE qjs)`,
        );
        buildWithCMake(name, `${name}/build`, path.join(prefix, folder));
        assertHasJit(`${name}/build/host`);
        assert.equal(outputOf("readelf", ["-d", `${name}/build/host`]).includes("libqjs"), isShared);
    });
}

for (const [name, linking] of [
    ["qjs", ""],
    ["quickjs-ng", "-static"],
]) {
    test(`so does one that asks pkg-config for ${name} ${linking}`, () => {
        const env = { PKG_CONFIG_PATH: path.join(prefix, "lib/reheat/pkgconfig") };
        assert.equal(outputOf("pkg-config", ["--modversion", name], env), "0.17.0\n");
        const flags = `$(pkg-config --cflags --libs ${linking && "--static"} ${name})`;
        const command = `eval "cc -D_GNU_SOURCE ${linking} \\"\\$@\\" -o ${name}-host ${flags}"`;
        outputOf("sh", ["-c", command, "sh", ...hostSources], env);
        assertHasJit(`./${name}-host`);
    });
}

test("a bytecode compiler finds cutils.h", () => {
    save("tool.c", '#include "cutils.h"\nint main(void) { return !js__has_suffix("a.js", ".js"); }');
    outputOf("cc", ["-I", path.join(prefix, "include/reheat/engine"), "tool.c", "-o", "tool"]);
    outputOf("./tool");
});

test("the licences of what the binaries hold come with them", () => {
    /** @param {string} name */
    const read = (name) => fs.readFileSync(path.join(prefix, "share/doc/reheat", name), "utf8");
    assert.match(read("copyright.quickjs-ng"), /Fabrice Bellard[^]*Permission is hereby granted/);
    assert.match(read("copyright.unicode"), /Unicode, Inc[^]*Permission is hereby granted/);
});
