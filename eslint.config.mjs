// Says which JavaScript is linted, and for which engine each folder is written.
import js from "@eslint/js";
import globals from "globals";

const reheatGlobals = Object.fromEntries(
    ["bjson", "console", "gc", "jit", "os", "print", "scriptArgs", "std"].map((name) => [
        name,
        "readonly",
    ]),
);

export default [
    // bench/yardstick and conformance/semantics are kept exactly as they were received.
    { ignores: ["build*/", "bench/yardstick/", "conformance/semantics/"] },
    {
        ...js.configs.recommended,
        ignores: ["conformance/jit/**"],
        languageOptions: { globals: { ...globals.node, ...reheatGlobals } },
    },
    {
        // These programs do odd things on purpose, so only rules that catch slips apply.
        files: ["conformance/jit/**/*.js"],
        languageOptions: { sourceType: "script" },
        rules: {
            "no-dupe-else-if": "error",
            "no-duplicate-case": "error",
            "no-unexpected-multiline": "error",
            "valid-typeof": "error",
        },
    },
];
