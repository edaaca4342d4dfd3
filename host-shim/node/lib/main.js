// Sets up Node's globals, runs the program's main module, and then its event loop.
//
// Start-up loads only this file and what it requires at the top. All else loads on first use.
const { installStackHooks } = require("./errors/stack-hooks.js");
const { defineLazily } = require("./lazy.js");
const loop = require("./loop.js");
const { loadMain } = require("./module/commonjs.js");
const native = require("./native.js");

/** The file that exports each global. */
const GLOBALS = {
    "./buffer/blob.js": ["Blob", "File"],
    "./buffer/index.js": ["Buffer"],
    "./buffer/text-codec.js": ["TextDecoder", "TextEncoder"],
    "./events/abort.js": ["AbortController", "AbortSignal"],
    "./events/target.js": ["CustomEvent", "Event", "EventTarget"],
    "./globals.js": ["Intl", "MessageChannel", "console", "crypto", "process", "structuredClone"],
    "./npm/web-streams.bundle.js": ["ReadableStream", "TransformStream", "WritableStream"],
    "./perf-hooks.js": ["performance"],
    "./timers/index.js": [
        "clearImmediate",
        "clearInterval",
        "clearTimeout",
        "setImmediate",
        "setInterval",
        "setTimeout",
    ],
    "./url/whatwg.js": ["URL", "URLSearchParams"],
};

for (const name of ["argv0", "execArgv", "gc", "navigator"]) {
    Reflect.deleteProperty(globalThis, name);
}
for (const name of ["print", "scriptArgs"]) {
    Object.defineProperty(globalThis, name, { enumerable: false });
}
Object.assign(globalThis, { global: globalThis });
for (const [file, names] of Object.entries(GLOBALS)) {
    for (const name of names) {
        defineLazily(globalThis, { [name]: () => require(file)[name] });
    }
}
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
