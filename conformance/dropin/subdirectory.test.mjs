// Builds a host that adds the checkout as a subdirectory, with settings that Reheat must not inherit.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { save, scratchDir, sourceDir } from "../suites/programs.mjs";
import { built, busyTiers, hotResult, outputOf, printHotResult, withStats } from "./hosts.mjs";

const engine = built("engine/stock");
save(
    "host/CMakeLists.txt",
    `cmake_minimum_required(VERSION 3.25)
    project(Host LANGUAGES C)
    set(CMAKE_C_VISIBILITY_PRESET hidden)
    set(CMAKE_UNITY_BUILD ON)
    add_compile_options(-Wpedantic -Werror)
    add_subdirectory("${sourceDir}" reheat EXCLUDE_FROM_ALL)
    add_executable(host "${engine}/qjs.c" "${sourceDir}/cmake/empty_bytecode.c")
    set_target_properties(host PROPERTIES UNITY_BUILD OFF COMPILE_OPTIONS -w)
    target_compile_definitions(host PRIVATE _GNU_SOURCE)
    target_link_libraries(host PRIVATE qjs)`,
);
const settings = [`-DQJS_SOURCE_DIR=${engine}`, "-DREHEAT_OPTIMIZATION=-O0"];
outputOf("cmake", ["-S", "host", "-B", "host/build", "-G", "Ninja", ...settings]);

test("it needs none of the program's libraries", () => {
    const cache = fs.readFileSync(path.join(scratchDir, "host/build/CMakeCache.txt"), "utf8");
    assert.match(cache, /^REHEAT_OPTIMIZATION/m);
    assert.doesNotMatch(cache, /^REHEAT_(JEMALLOC|LIBFFI)/m);
});

test("it gets the JIT through the qjs target", () => {
    outputOf("cmake", ["--build", "host/build"]);
    assert.equal(outputOf("host/build/host", printHotResult, withStats), hotResult);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
});

test("and through the static library, if it asks for that", () => {
    outputOf("cmake", ["-DREHEAT_STATIC=ON", "host/build"]);
    outputOf("cmake", ["--build", "host/build", "--target", "host"]);
    fs.renameSync(path.join(scratchDir, "host/build/host"), path.join(scratchDir, "alone"));
    fs.rmSync(path.join(scratchDir, "host/build"), { recursive: true });
    assert.equal(outputOf("./alone", printHotResult, withStats), hotResult);
    assert.deepEqual(busyTiers(), ["baseline", "optimizing"]);
});
