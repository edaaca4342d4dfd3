const path = require("path");
const vm = require("vm");

function withHook(hook, action) {
    const former = Error.prepareStackTrace;
    Error.prepareStackTrace = hook;
    try {
        return action();
    } finally {
        Error.prepareStackTrace = former;
    }
}
const methodsOf = (site) => Object.getOwnPropertyNames(Object.getPrototypeOf(site)).sort().join();
const placeOf = (site) => [
    site.getFunctionName(),
    path.basename(site.getFileName()),
    site.getLineNumber(),
];

require("./show-each.js")({
    heading: () => new RangeError("too far").stack.split("\n")[0],
    methods: () =>
        withHook(
            (_, [site]) => methodsOf(site),
            () => new Error().stack,
        ),
    caller() {
        function inner() {
            const holder = {};
            Error.captureStackTrace(holder, inner);
            return holder.stack;
        }
        const outer = () => [inner.call(null)];
        return withHook((_, [site]) => placeOf(site), outer);
    },
    hookReadsStack: () =>
        withHook(
            (error) => `hooked ${new Error(error.message).stack.split("\n")[0]}`,
            () => new Error("m").stack,
        ),
    assign() {
        const errors = [new Error("m"), Object.create(Error.prototype)];
        errors.forEach((error) => (error.stack = 5));
        return errors.map((error) => [error.stack, Object.keys(error)]);
    },
    context() {
        const sandbox = vm.createContext({ count: 1, read: () => sandbox.count });
        const seen = vm.runInContext(
            "count++; var a = 1; b = 2; let c = 3; function f() { return c; } read()",
            sandbox,
        );
        sandbox.a = 10;
        return [
            seen,
            vm.runInContext("a + b + f()", sandbox),
            Object.keys(sandbox).sort(),
            typeof b,
        ];
    },
    realm: () => [vm.runInNewContext("[]") instanceof Array, vm.runInNewContext("typeof process")],
    missing: () => vm.runInNewContext("absent"),
    script: () => [1, 2].map((x) => new vm.Script("x * 2").runInNewContext({ x })),
    syntax: () => new vm.Script("let let"),
    filename: () =>
        /named\.js:\d+/.exec(
            vm.runInThisContext("new Error().stack", { filename: "named.js", lineOffset: 6 }),
        )[0],
    compileFunction: () => vm.compileFunction("return a + b", ["a", "b"])(1, 2),
    timeout: () => vm.runInNewContext("for (;;) try { for (;;); } catch {}", {}, { timeout: 20 }),
    afterTimeout: () => vm.runInThisContext("1 + 1"),
});
