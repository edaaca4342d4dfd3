// Offers an uncaught error to the program's listeners, or prints it and ends the process.
const { codedError } = require("./index.js");
const { inspect } = require("../util/inspect.js");
const { state } = require("../loop.js");
const native = require("../native.js");

/** Node's status for an uncaughtException listener that throws. */
const EXIT_LISTENER_FAILED = 7;

/** @param {unknown} error */
function printError(error) {
    let text = "Uncaught exception, which cannot be printed";
    try {
        // A build without the npm packages has no inspector, and prints only the stack.
        text = (error instanceof Error && error.stack) || text;
        text = error instanceof Error ? inspect(error) : `Uncaught ${inspect(error)}`;
    } catch {
        // A getter or a custom inspector threw, and the process has to end all the same.
    }
    native.write(2, `${text}\n`, -1);
}

/** @param {unknown} error @param {"uncaughtException" | "unhandledRejection"} origin */
function handleUncaught(error, origin) {
    const { process } = state;
    try {
        process?.emit("uncaughtExceptionMonitor", error, origin);
        if (state.captureUncaught) {
            state.captureUncaught(error);
            return;
        }
        if (process?.emit("uncaughtException", error, origin)) {
            return;
        }
    } catch (listenerError) {
        printError(listenerError);
        native.exit(EXIT_LISTENER_FAILED);
    }
    if (process && !state.isExiting) {
        state.isExiting = true;
        process.exitCode = 1;
        try {
            process.emit("exit", 1);
        } catch {
            // The first error is the one to report.
        }
    }
    printError(error);
    native.exit(Number(process?.exitCode ?? 1));
}

/** @param {any} reason @param {Promise<unknown>} promise */
function handleRejection(reason, promise) {
    if (state.process?.emit("unhandledRejection", reason, promise)) {
        return;
    }
    if (typeof reason?.stack !== "string") {
        const shown = typeof reason === "string" ? reason : inspect(reason);
        const message = `A promise was rejected with the reason "${shown}", and nothing handled it.`;
        reason = codedError(Error, "ERR_UNHANDLED_REJECTION", message);
        reason.name = "UnhandledPromiseRejection";
    }
    handleUncaught(reason, "unhandledRejection");
}

module.exports = { handleRejection, handleUncaught };
