// Makes `stack` start with the error's name and message, as it does in Node. The engine's has only
// the frames. Error.prepareStackTrace could do this, but would slow down every throw.

const accessor = /** @type {any} */ (Object.getOwnPropertyDescriptor(Error.prototype, "stack"));
const capture = Error.captureStackTrace;
/** The heading is fixed when the stack is first read. @type {WeakMap<object, string>} */
const stacks = new WeakMap();

const isCustomized = () => typeof Error.prepareStackTrace === "function";

/** @param {any} error @param {unknown} frames */
function withHeading(error, frames) {
    if (typeof frames !== "string" || isCustomized()) {
        return frames;
    }
    const lines = frames.split("\n").filter((line) => line && !line.includes("(reheat:node/"));
    // What is left at the bottom is how this layer called the program.
    while (lines.length > 1 && lines.at(-1)?.endsWith("(native)")) {
        lines.pop();
    }
    return [Error.prototype.toString.call(error), ...lines].join("\n");
}

/** @param {any} error @param {() => unknown} getFrames */
function stackOf(error, getFrames) {
    const stack = stacks.get(error) ?? withHeading(error, getFrames());
    if (typeof stack === "string") {
        stacks.set(error, stack);
    }
    return stack;
}

Object.defineProperty(Error.prototype, "stack", {
    get() {
        return stackOf(this, () => accessor.get.call(this));
    },
});

Error.captureStackTrace = function captureStackTrace(target, above) {
    capture(target, above ?? captureStackTrace);
    const frames = Object.getOwnPropertyDescriptor(target, "stack")?.value;
    if (typeof frames !== "string" || isCustomized()) {
        return;
    }
    // A constructor usually sets the name and message after it has captured the stack.
    stacks.delete(target);
    Reflect.defineProperty(target, "stack", {
        get: () => stackOf(target, () => frames),
        set(value) {
            Object.defineProperty(this, "stack", { value, writable: true, configurable: true });
        },
    });
};
