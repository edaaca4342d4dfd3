// Links libqjs.a into hosts, which then run far from any folder of tiers.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import * as hosts from "../dropin/hosts.mjs";
import { save, sourceDir } from "../suites/programs.mjs";
import { assertRunsSemantics, qjsSources } from "./hosts.mjs";

const { built, busyTiers, hotResult, outputOf, printHotResult, run, withStats } = hosts;
const module = built("tests/example-tier.so");

/** @type {(program: string, args: string[]) => void} */
function link(program, args) {
    const headers = [`-I${built("engine/stock")}`, `-I${sourceDir}/host-shim/include`];
    const libraries = [built("libqjs.a"), "-lm", "-lpthread"];
    outputOf("cc", ["-D_GNU_SOURCE", ...headers, ...args, ...libraries, "-o", program]);
}

link("qjs", qjsSources);
link("static-qjs", ["-static", ...qjsSources]);

test("a fully static host runs the semantics programs in all three tiers", () => {
    assert.doesNotMatch(outputOf("readelf", ["-l", "static-qjs"]), /INTERP/);
    assertRunsSemantics("./static-qjs");
});

test("the environment chooses among the built-in tiers", () => {
    const env = { ...withStats, REHEAT_TIERS: "baseline" };
    assert.equal(outputOf("./qjs", printHotResult, env), hotResult);
    assert.deepEqual(busyTiers(), ["baseline"]);
});

test("a module loads beside them", () => {
    const env = { ...withStats, REHEAT_TIERS: `${module},baseline,optimizing` };
    outputOf("./qjs", [path.join(sourceDir, "examples/tier/demo.js")], env);
    assert.deepEqual(busyTiers().sort(), ["baseline", "numeric", "optimizing"]);
});

test("a fully static host says that it cannot load one, and goes on", () => {
    const { status, stdout, stderr } = run("./static-qjs", printHotResult, { REHEAT_TIERS: module });
    assert.deepEqual([status, stdout], [0, hotResult]);
    assert.match(stderr, /^reheat: running without the JIT: cannot load tier .*static/);
});

test("a runtime that is made before main has the JIT, and reheat.h can steer it", () => {
    save(
        "early.c",
        `#include <reheat/reheat.h>
        static JSRuntime *rt;
        __attribute__((constructor)) static void make_runtime(void) { rt = JS_NewRuntime(); }
        /* Some hosts have their own version of what quickjs-libc offers. */
        void js_std_loop(void) {}
        int main(void)
        {
            const char *names[] = {"optimizing"};
            reheat_error error;
            if (!reheat_use_tiers(rt, names, 1, &error))
                return puts(error.message), 1;
            puts(reheat_tier_in_use(rt, 0));
        }`,
    );
    link("early", ["early.c"]);
    assert.equal(outputOf("./early"), "optimizing\n");
});

test("it defines all that the shared library exports", () => {
    /** @param {string[]} args */
    const symbols = (...args) => outputOf("nm", ["--defined-only", "-j", ...args]).split("\n");
    const defined = new Set(symbols("-g", built("libqjs.a")));
    assert.deepEqual(symbols("-D", built("libqjs.so.0")).filter((name) => !defined.has(name)), []);
});
