// Calls back when descriptors are ready. The event loop polls them in each turn, and has the
// engine's loop wait for them between turns.
const os = require("qjs:os");
const { defineValue } = require("./lazy.js");
const loop = require("./loop.js");
const native = require("./native.js");

const POLLIN = 1;
const POLLOUT = 4;

/** @type {Set<Watcher>} */
const active = new Set();

class Watcher {
    /** Whether it keeps the process alive while it is active. */
    isReferenced = true;

    /** @param {number} descriptor @param {() => void} callback @param {boolean} isWriting */
    constructor(descriptor, callback, isWriting = false) {
        this.descriptor = descriptor;
        this.callback = callback;
        this.isWriting = isWriting;
    }

    start() {
        active.add(this);
        return this;
    }

    stop() {
        if (active.delete(this)) {
            this.setWakeUp(null);
        }
    }

    /** @param {(() => void) | null} wakeUp */
    setWakeUp(wakeUp) {
        (this.isWriting ? os.setWriteHandler : os.setReadHandler)(this.descriptor, wakeUp);
    }
}

/**
 * Returns those that are ready, once there are any or the time is up.
 * @template {{ descriptor: number, isWriting?: boolean }} T
 * @param {T[]} candidates
 * @param {number} timeoutMs -1 for no limit.
 */
function findReady(candidates, timeoutMs) {
    // A `struct pollfd` is a descriptor, then 16 bits of wanted events and 16 of those that came.
    const requests = Int32Array.from(
        candidates.flatMap((each) => [each.descriptor, each.isWriting ? POLLOUT : POLLIN]),
    );
    native.poll(requests.buffer, timeoutMs);
    return candidates.filter((_, index) => requests[2 * index + 1] >>> 16 !== 0);
}

/** Gives a class `ref` and `unref`. @param {Function} Type @param {(object: any) => Watcher} watcherOf */
function addReferenceMethods(Type, watcherOf) {
    for (const name of ["ref", "unref"]) {
        defineValue(
            Type.prototype,
            name,
            /** @this {unknown} */ function () {
                watcherOf(this).isReferenced = name === "ref";
                return this;
            },
        );
    }
}

loop.state.watchers = {
    runReady() {
        for (const watcher of active.size > 0 ? findReady([...active], 0) : []) {
            if (active.has(watcher)) {
                loop.runTask(watcher.callback);
            }
        }
    },
    hasReferenced: () => [...active].some((watcher) => watcher.isReferenced),
    setWakeUp: (wakeUp) => active.forEach((watcher) => watcher.setWakeUp(wakeUp)),
};

module.exports = { Watcher, addReferenceMethods, findReady };
