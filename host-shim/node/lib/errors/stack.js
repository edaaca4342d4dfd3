// Turns the engine's text of an error's frames into its `stack`.
const { classOf } = require("../native.js");

/** A stack is fixed when it is first read. @type {WeakMap<object, unknown>} */
const stacks = new WeakMap();
/** The objects that were given to Error.captureStackTrace. @type {WeakSet<object>} */
const captured = new WeakSet();
/** For the errors whose first line is not the usual one. @type {WeakMap<object, () => string>} */
const headings = new WeakMap();
/** V8 does not call Error.prepareStackTrace from within itself. */
let isPreparing = false;

/** V8 shows no frame for these. */
const FORWARDERS = ["call", "apply", "construct"].map((name) => `    at ${name} (native)`);

/** The lines for the program's frames, without those of this layer. @param {string} frames */
function linesOf(frames) {
    const lines = [];
    let isCalledByLayer = true;
    for (const line of frames.split("\n").reverse()) {
        if (line.includes("(reheat:node/")) {
            isCalledByLayer = true;
        } else if (!line.endsWith("(native)")) {
            isCalledByLayer &&= line === "";
            lines.push(line);
        } else if (!isCalledByLayer && !FORWARDERS.includes(line)) {
            lines.push(line);
        }
    }
    return lines.filter(Boolean).reverse();
}

/** @param {object} error @param {string} frames @param {ErrorConstructor} Type */
function makeStack(error, frames, Type) {
    const prepare = Type.prepareStackTrace ?? Error.prepareStackTrace;
    if (typeof prepare !== "function" || isPreparing) {
        const heading = headings.get(error)?.() ?? Error.prototype.toString.call(error);
        return [heading, ...linesOf(frames)].join("\n");
    }
    isPreparing = true;
    try {
        const sites = require("./call-site.js").callSitesOf(linesOf(frames));
        return Reflect.apply(prepare, Type, [error, sites]);
    } finally {
        isPreparing = false;
    }
}

/** @param {object} error @param {unknown} frames @param {ErrorConstructor} Type */
function stackOf(error, frames, Type) {
    if (typeof frames !== "string") {
        return undefined;
    }
    if (!stacks.has(error)) {
        stacks.set(error, makeStack(error, frames, Type));
    }
    return stacks.get(error);
}

/** @param {object} target */
function restart(target) {
    stacks.delete(target);
    captured.add(target);
}

/** Whether V8 would have given it a `stack` of its own, which is not enumerable. @param {object} target */
const isCaptured = (target) => classOf(target) === "Error" || captured.has(target);

module.exports = { headings, isCaptured, restart, stackOf };
