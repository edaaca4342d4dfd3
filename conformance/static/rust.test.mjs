// Builds the example Rust host on the amalgamation.
import { spawnSync } from "node:child_process";
import test from "node:test";

import { outputOf } from "../dropin/hosts.mjs";
import { assertExampleWorks, vendorInto } from "./hosts.mjs";

const SKIPPED = 77;

if (spawnSync("cargo", ["--version"]).status !== 0) {
    console.log("Skipped: there is no cargo.");
    process.exit(SKIPPED);
}

test("the example builds, and has the JIT", () => {
    vendorInto("rust-host");
    const folders = ["--manifest-path=rust-host/Cargo.toml", "--target-dir=target"];
    outputOf("cargo", ["build", "--offline", ...folders]);
    assertExampleWorks("target/debug/rust-host");
});
