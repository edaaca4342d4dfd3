// Runs callbacks in Node's order, and ends the process.
//
// A turn runs timers, then ready descriptors and finished file operations, then immediates. After
// each callback come all ticks, then all microtasks. Waiting is left to the engine's event loop,
// which starts a turn when a timer is due, a descriptor is ready or a signal arrives.
const native = require("./native.js");

/**
 * @typedef {object} TimerSource
 * @property {(slackMs: number) => void} runTimers
 * @property {() => void} runImmediates
 * @property {() => boolean} hasImmediates
 * @property {() => boolean} hasReferencedTimers
 * @property {() => number} msToNextTimer Infinity if there is none.
 */

/**
 * @typedef {object} WatcherSource
 * @property {() => void} runReady
 * @property {() => boolean} hasReferenced
 * @property {(wakeUp: (() => void) | null) => void} setWakeUp What the engine's loop is to call.
 */

/** What the modules that load later tell the loop. */
const state = {
    /** @type {any} */
    process: null,
    /** @type {TimerSource | null} */
    timers: null,
    /** @type {WatcherSource | null} */
    watchers: null,
    /** It takes the place of the listeners. @type {((error: unknown) => void) | null} */
    captureUncaught: null,
    /** Whether the main ES module is still waiting in a top-level await. */
    isMainPending: false,
    isExiting: false,
};

/** Milliseconds since the start. The global `performance` is replaced, and script may fake it. */
const now = performance.now.bind(performance);

/** Node's status for a top-level await that never settles. */
const EXIT_UNSETTLED = 13;

/** @type {(() => void)[]} */
let ticks = [];
/** A file operation takes a whole turn, so that it ends after the immediates set beside it. */
const operations = {
    started: /** @type {(() => void)[]} */ ([]),
    finished: /** @type {(() => void)[]} */ ([]),
};
/** @type {Map<Promise<unknown>, unknown>} */
const rejections = new Map();
let wakeUp = 0;
let isInTurn = false;

native.hooks.trackRejection = (promise, reason, isHandled) => {
    if (isHandled) {
        rejections.delete(promise);
    } else {
        rejections.set(promise, reason);
    }
};

/** @param {number} fallback The status if the program has set none. */
function exit(fallback) {
    const { process } = state;
    if (process && !state.isExiting) {
        state.isExiting = true;
        process.emit("exit", Number(process.exitCode ?? fallback));
    }
    // Packages that clean up at exit replace reallyExit.
    (process?.reallyExit ?? native.exit).call(process, Number(process?.exitCode ?? fallback));
}

/** Returns whether it ended normally. @param {() => void} callback */
function guard(callback) {
    try {
        callback();
        return true;
    } catch (error) {
        require("./errors/uncaught.js").handleUncaught(error, "uncaughtException");
        return false;
    }
}

function runMicrotasks() {
    while (!guard(native.runMicrotasks)) {
        // A listener dealt with the error, and more microtasks may be waiting.
    }
}

function drain() {
    do {
        while (ticks.length > 0) {
            const batch = ticks;
            ticks = [];
            batch.forEach(guard);
        }
        runMicrotasks();
        if (ticks.length === 0 && rejections.size > 0) {
            const { handleRejection } = require("./errors/uncaught.js");
            ticks = [...rejections].map(
                ([promise, reason]) =>
                    () =>
                        handleRejection(reason, promise),
            );
            rejections.clear();
        }
    } while (ticks.length > 0);
}

/** Runs one callback of a turn. @param {() => void} callback */
function runTask(callback) {
    guard(callback);
    drain();
}

const hasWorkNow = () =>
    operations.started.length + operations.finished.length > 0 || state.timers?.hasImmediates();
const hasWorkLater = () => state.watchers?.hasReferenced() || state.timers?.hasReferencedTimers();

/** @param {number} slackMs Timers that are due within this time run too. */
function runTurns(slackMs = 0) {
    isInTurn = true;
    do {
        state.timers?.runTimers(slackMs);
        slackMs = 0;
        state.watchers?.runReady();
        const { finished } = operations;
        operations.finished = operations.started;
        operations.started = [];
        finished.forEach(runTask);
        state.timers?.runImmediates();
    } while (hasWorkNow());
    isInTurn = false;

    // The engine's loop ends only when it has nothing to wait for.
    state.watchers?.setWakeUp(hasWorkLater() ? runTurns : null);
    const os = require("qjs:os");
    os.clearTimeout(wakeUp);
    const delay = state.timers?.msToNextTimer() ?? Infinity;
    if (hasWorkLater() && delay < Infinity) {
        wakeUp = os.setTimeout(runTurns, Math.ceil(delay));
    }
}

/** Makes a handler for qjs:os. @param {() => void} callback */
const asEvent = (callback) => () => {
    runTask(callback);
    if (!isInTurn) {
        runTurns();
    }
};

/** @param {() => void} main */
function run(main) {
    runTask(main);
    // Node takes over a millisecond to reach its first turn, and programs expect the order that gives.
    let slackMs = 1;
    do {
        do {
            if (hasWorkNow() || hasWorkLater()) {
                runTurns(slackMs);
            }
            slackMs = 0;
            runTask(native.runEngineLoop);
        } while (hasWorkNow() || hasWorkLater());
        runTask(() => state.process?.emit("beforeExit", Number(state.process.exitCode ?? 0)));
    } while (hasWorkNow() || hasWorkLater());
    guard(() => exit(state.isMainPending ? EXIT_UNSETTLED : 0));
    native.exit(Number(state.process?.exitCode ?? 0));
}

/** @param {() => void} callback */
const nextTick = (callback) => void ticks.push(callback);

/** Calls back as if a file operation had just ended. @param {() => void} callback */
const afterOperation = (callback) => void operations.started.push(callback);

module.exports = {
    afterOperation,
    asEvent,
    exit,
    nextTick,
    now,
    run,
    runMicrotasks,
    runTask,
    state,
};
