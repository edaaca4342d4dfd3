// Sets up Node's globals, runs the program's main module, and then its event loop.
//
// Start-up loads only this file and what it requires at the top. All else loads on first use.
const { loadMain } = require("./commonjs.js");
const { defineLazily } = require("./lazy.js");
const loop = require("./loop.js");
const native = require("./native.js");
require("./error-stack.js");

for (const name of ["argv0", "execArgv", "gc", "navigator"]) {
    Reflect.deleteProperty(globalThis, name);
}
Object.assign(globalThis, { global: globalThis });
defineLazily(globalThis, {
    Buffer: () => require("./buffer.js").Buffer,
    TextDecoder: () => require("./text-codec.js").TextDecoder,
    TextEncoder: () => require("./text-codec.js").TextEncoder,
    URL: () => require("./url.js").URL,
    URLSearchParams: () => require("./url.js").URLSearchParams,
    clearImmediate: () => require("./timers.js").clearImmediate,
    clearInterval: () => require("./timers.js").clearInterval,
    clearTimeout: () => require("./timers.js").clearTimeout,
    console: () => require("./console.js"),
    process: () => require("./process.js"),
    setImmediate: () => require("./timers.js").setImmediate,
    setInterval: () => require("./timers.js").setInterval,
    setTimeout: () => require("./timers.js").setTimeout,
    structuredClone: () => require("./structured-clone.js"),
});

native.hooks.resolve = (specifier, parent) => require("./esm.js").resolve(specifier, parent);
native.hooks.load = (name, attributes) => require("./esm.js").load(name, attributes);
native.hooks.fillMeta = (meta, name) => require("./esm.js").fillMeta(meta, name);

loop.run(() => loadMain(native.args[0]));
