// The fs module. An asynchronous call does its work at once, and reports in a later turn.
const { checkFunction } = require("../errors/index.js");
const { constants, toPath } = require("./arguments.js");
const files = require("./files.js");
const { Dirent, Stats } = require("./stats.js");
const tree = require("./tree.js");
const { defineLazily } = require("../lazy.js");
const { afterOperation } = require("../loop.js");
const native = require("../native.js");

const promisified = Symbol.for("nodejs.util.promisify.custom");

/** @param {string} name @param {Function} operation */
function withCallback(name, operation) {
    return (/** @type {any[]} */ ...args) => {
        const callback = name === "close" && args.length < 2 ? () => {} : args.pop();
        checkFunction(callback, "cb");
        try {
            const result = operation(...args);
            const extras = name === "read" || name === "write" ? [args[1]] : [];
            afterOperation(() =>
                result === undefined ? callback(null) : callback(null, result, ...extras),
            );
        } catch (error) {
            // A mistake in the arguments throws, as it does in Node.
            if (error instanceof TypeError || error instanceof RangeError) {
                throw error;
            }
            afterOperation(() => callback(error));
        }
    };
}

/** @param {unknown} path */
function existsSync(path) {
    try {
        return native.access(toPath(path), constants.F_OK) === 0;
    } catch {
        return false;
    }
}

/** @param {unknown} path @param {(exists: boolean) => void} callback */
function exists(path, callback) {
    checkFunction(callback, "cb");
    afterOperation(callback.bind(null, existsSync(path)));
}

const { F_OK, R_OK, W_OK, X_OK } = constants;
/** @type {Record<string, any>} */
const fs = { Dirent, Stats, constants, exists, existsSync, F_OK, R_OK, W_OK, X_OK };
for (const [name, operation] of Object.entries({ ...files, ...tree })) {
    fs[`${name}Sync`] = operation;
    fs[name] = withCallback(name, operation);
}
fs.realpathSync.native = fs.realpathSync;
fs.realpath.native = fs.realpath;

fs.exists[promisified] = (/** @type {unknown} */ path) =>
    new Promise((resolve) => exists(path, resolve));
for (const [name, counted] of [
    ["read", "bytesRead"],
    ["write", "bytesWritten"],
]) {
    fs[name][promisified] = (/** @type {unknown[]} */ ...args) =>
        new Promise((resolve, reject) => {
            /** @param {unknown} error @param {number} count @param {unknown} buffer */
            const settle = (error, count, buffer) =>
                error ? reject(error) : resolve({ [counted]: count, buffer });
            fs[name](...args, settle);
        });
}

/** @param {unknown} path @param {unknown} [options] */
fs.createReadStream = (path, options) => require("./streams.js").createReadStream(path, options);
/** @param {unknown} path @param {unknown} [options] */
fs.createWriteStream = (path, options) =>
    require("./streams.js").createWriteStream(path, options);
defineLazily(fs, { promises: () => require("./promises.js") }, true);

module.exports = fs;
