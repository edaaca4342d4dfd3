// Makes an asynchronous operation of a synchronous one. The work is done at once, and reported in a
// later turn.
const { checkFunction, checkNotAborted } = require("../errors/checks.js");
const { afterOperation } = require("../loop.js");

/** @param {() => unknown} work @param {AbortSignal} [signal] @returns {Promise<any>} */
function later(work, signal) {
    return new Promise((resolve, reject) => {
        try {
            checkNotAborted(signal);
            const result = work();
            afterOperation(() => resolve(result));
        } catch (error) {
            afterOperation(() => reject(error));
        }
    }).then((result) => {
        checkNotAborted(signal);
        return result;
    });
}

/** A mistake in the arguments throws at once, as it does in Node. @param {any} error */
const isMistake = (error) =>
    !error?.syscall && !["ABORT_ERR", "ERR_FS_FILE_TOO_LARGE"].includes(error?.code);

/** @param {() => unknown[]} work Returns the callback's results. @param {unknown} callback @param {AbortSignal} [signal] */
function callLater(work, callback, signal) {
    const call = checkFunction(callback, "cb");
    /** @param {unknown[]} outcome */
    const report = (...outcome) =>
        afterOperation(() => {
            try {
                checkNotAborted(signal);
            } catch (error) {
                outcome = [error];
            }
            call(...outcome);
        });
    try {
        checkNotAborted(signal);
        report(null, ...work());
    } catch (error) {
        if (isMistake(error)) {
            throw error;
        }
        report(error);
    }
}

/** The place of the options that may hold a signal. @type {Record<string, number>} */
const OPTIONS_AT = { appendFile: 2, readFile: 1, writeFile: 2 };

/** @param {string} name Of an operation. @param {any[]} args */
const signalOf = (name, args) => (name in OPTIONS_AT ? args[OPTIONS_AT[name]]?.signal : undefined);

/** These give their callback a count and the buffer, which have these names in a promise. @type {Record<string, string[]>} */
const TRANSFERS = {
    read: ["bytesRead", "buffer"],
    readv: ["bytesRead", "buffers"],
    write: ["bytesWritten", "buffer"],
    writev: ["bytesWritten", "buffers"],
};

/** @param {string} name Of a transfer. @param {number} count @param {unknown} buffer */
const nameTransfer = (name, count, buffer) => ({
    [TRANSFERS[name][0]]: count,
    [TRANSFERS[name][1]]: buffer,
});

module.exports = { TRANSFERS, callLater, later, nameTransfer, signalOf };
