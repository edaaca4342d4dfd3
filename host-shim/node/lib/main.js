// Sets up Node's globals, runs the program's main module, and then its event loop.
//
// Start-up loads only this file and what it requires at the top. All else loads on first use.
const { loadMain } = require("./module/commonjs.js");
const { defineLazily } = require("./lazy.js");
const loop = require("./loop.js");
const native = require("./native.js");
require("./errors/stack.js");

for (const name of ["argv0", "execArgv", "gc", "navigator"]) {
    Reflect.deleteProperty(globalThis, name);
}
Object.assign(globalThis, { global: globalThis });
defineLazily(globalThis, {
    Buffer: () => require("./buffer/index.js").Buffer,
    TextDecoder: () => require("./buffer/text-codec.js").TextDecoder,
    TextEncoder: () => require("./buffer/text-codec.js").TextEncoder,
    URL: () => require("./url/index.js").URL,
    URLSearchParams: () => require("./url/index.js").URLSearchParams,
    clearImmediate: () => require("./timers/index.js").clearImmediate,
    clearInterval: () => require("./timers/index.js").clearInterval,
    clearTimeout: () => require("./timers/index.js").clearTimeout,
    console: () => require("./console/index.js"),
    process: () => require("./process/index.js"),
    setImmediate: () => require("./timers/index.js").setImmediate,
    setInterval: () => require("./timers/index.js").setInterval,
    setTimeout: () => require("./timers/index.js").setTimeout,
    structuredClone: () => require("./util/structured-clone.js"),
});

native.hooks.resolve = (specifier, parent) => require("./module/esm.js").resolve(specifier, parent);
native.hooks.load = (name, attributes) => require("./module/esm.js").load(name, attributes);
native.hooks.fillMeta = (meta, name) => require("./module/esm.js").fillMeta(meta, name);

loop.run(() => loadMain(native.args[0]));
