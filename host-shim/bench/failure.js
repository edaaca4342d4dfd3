// The failures that are reported as a message, not as a stack trace.

class Failure extends Error {
    /** @param {string} message @param {number} status The exit status. */
    constructor(message, status) {
        super(message);
        this.status = status;
    }
}

/** A mistake on the command line. @param {string} message */
const usageFailure = (message) => new Failure(message, 2);

/** A script that cannot be compared. @param {string} message */
const scriptFailure = (message) => new Failure(message, 1);

module.exports = { Failure, usageFailure, scriptFailure };
