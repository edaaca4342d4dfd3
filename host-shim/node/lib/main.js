// Sets up Node's globals, runs the program's main module, and then its event loop.
//
// Start-up loads only this file and what it requires at the top. All else loads on first use.
const { installStackHooks } = require("./errors/stack-hooks.js");
const { defineEachLazily } = require("./lazy.js");
const loop = require("./loop.js");
const { loadMain } = require("./module/commonjs.js");
const native = require("./native.js");

const GLOBALS =
    "AbortController AbortSignal Blob Buffer CustomEvent Event EventTarget File Intl \
MessageChannel ReadableStream TextDecoder TextEncoder TransformStream URL URLSearchParams \
WritableStream clearImmediate clearInterval clearTimeout console crypto performance process \
setImmediate setInterval setTimeout structuredClone";

for (const name of ["argv0", "execArgv", "gc", "navigator"]) {
    Reflect.deleteProperty(globalThis, name);
}
for (const name of ["print", "scriptArgs"]) {
    Object.defineProperty(globalThis, name, { enumerable: false });
}
Object.assign(globalThis, { global: globalThis });
defineEachLazily(globalThis, GLOBALS.split(" "), (name) => require("./globals.js")(name));
installStackHooks(Error);
require("./intl/hooks.js");

native.hooks.resolve = (specifier, parent) => require("./module/esm.js").resolve(specifier, parent);
native.hooks.load = (name, attributes) => require("./module/esm.js").load(name, attributes);
native.hooks.fillMeta = (meta, name) => require("./module/esm.js").fillMeta(meta, name);

loop.run(() => {
    if (native.args[0].startsWith("-")) {
        require("./module/node-options.js").runWithOptions(native.args.slice());
    } else {
        loadMain(native.args[0]);
    }
});
