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
    // These are fixed references, which stay exactly as they are.
    {
        ignores: [
            "build*/",
            "bench/yardstick/{as-script,patterns,prelude}.js",
            "conformance/abi/released/",
            "conformance/semantics/",
        ],
    },
    {
        ...js.configs.recommended,
        ignores: ["bench/yardstick/**/*.js", "conformance/jit/**"],
        languageOptions: { globals: { ...globals.node, ...reheatGlobals } },
    },
    {
        // These programs do odd things on purpose, or share globals across files, so only
        // rules that catch slips apply.
        files: ["bench/yardstick/**/*.js", "conformance/jit/**/*.js"],
        languageOptions: { sourceType: "script" },
        rules: {
            "no-dupe-else-if": "error",
            "no-duplicate-case": "error",
            "no-unexpected-multiline": "error",
            "valid-typeof": "error",
        },
    },
];
