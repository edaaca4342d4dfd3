// fs.Dir. The folder is listed whole when it is opened.
const { checkFunction } = require("../errors/checks.js");
const { codedError, missingArguments } = require("../errors/index.js");
const { later } = require("./later.js");

/** @param {() => unknown} work @param {unknown} callback Without one, the result is a promise. */
function report(work, callback) {
    if (callback === undefined) {
        return later(work);
    }
    const call = checkFunction(callback, "callback");
    const { nextTick } = require("../loop.js");
    later(work).then(
        (result) => nextTick(() => call(null, result)),
        (error) => nextTick(() => call(error)),
    );
    return undefined;
}

class Dir {
    /** Those not yet read, last first. @type {unknown[] | null} */
    #entries;
    #path;

    /** @param {unknown[]} entries @param {unknown} path */
    constructor(entries, path) {
        if (!entries) {
            throw missingArguments("handle");
        }
        this.#entries = entries.reverse();
        this.#path = path;
    }

    get path() {
        return this.#path;
    }

    #whileOpen() {
        if (!this.#entries) {
            throw codedError(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
        }
        return this.#entries;
    }

    readSync() {
        return this.#whileOpen().pop() ?? null;
    }

    closeSync() {
        this.#whileOpen();
        this.#entries = null;
    }

    /** @param {Function} [callback] */
    read(callback) {
        return report(() => this.readSync(), callback);
    }

    /** @param {Function} [callback] */
    close(callback) {
        return report(() => this.closeSync(), callback);
    }

    async *entries() {
        try {
            for (let entry; (entry = await this.read()); ) {
                yield entry;
            }
        } finally {
            await this.close();
        }
    }

    [Symbol.asyncIterator]() {
        return this.entries();
    }
}

module.exports = { Dir };
