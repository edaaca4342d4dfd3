// The fs module.
const { checkFunction, checkObject } = require("../errors/checks.js");
const { defineLazily } = require("../lazy.js");
const { afterOperation } = require("../loop.js");
const native = require("../native.js");
const { toPath, toTimestamp } = require("./arguments.js");
const { constants } = require("./constants.js");
const files = require("./files.js");
const { TRANSFERS, callLater, nameTransfer, signalOf } = require("./later.js");
const metadata = require("./metadata.js");
const { Dirent, Stats } = require("./stats.js");
const tree = require("./tree.js");

const promisified = Symbol.for("nodejs.util.promisify.custom");

/** @param {string} name @param {Function} operation */
function withCallback(name, operation) {
    const wrapper = (/** @type {any[]} */ ...args) => {
        const last = args.findLastIndex((each) => typeof each === "function");
        if (last < 0) {
            rejectArguments(name, args);
        }
        const [callback] = args.splice(last);
        const work = () => {
            const result = operation(...args);
            if (name in TRANSFERS) {
                return [result, args[1]];
            }
            return result === undefined ? [] : [result];
        };
        callLater(work, callback, signalOf(name, args));
    };
    return Object.defineProperty(wrapper, "name", { value: name });
}

/** There is no callback. Like Node, it first reports a wrong descriptor. @param {string} name @param {unknown[]} args */
function rejectArguments(name, args) {
    if (name.startsWith("f") || name === "close" || name in TRANSFERS) {
        require("./arguments.js").toDescriptor(args[0]);
    }
    checkFunction(args.length > 1 ? args.at(-1) : undefined, "cb");
}

/** @param {unknown} path */
function existsSync(path) {
    try {
        return native.system.access(toPath(path), constants.F_OK) === 0;
    } catch {
        return false;
    }
}

/** @param {unknown} path @param {(exists: boolean) => void} callback */
function exists(path, callback) {
    checkFunction(callback, "cb");
    afterOperation(callback.bind(null, existsSync(path)));
}

/** @type {Record<string, any>} */
const fs = { Dirent, Stats, constants, exists, existsSync, _toUnixTimestamp: toTimestamp };
for (const name of /** @type {const} */ (["F_OK", "R_OK", "W_OK", "X_OK"])) {
    Object.defineProperty(fs, name, { value: constants[name], enumerable: true });
}
for (const [name, operation] of Object.entries({ ...files, ...metadata, ...tree.operations })) {
    fs[`${name}Sync`] = operation;
    fs[name] = withCallback(name, operation);
}
fs.realpathSync.native = tree.nativeRealpath;
fs.realpath.native = withCallback("realpath", tree.nativeRealpath);

const { close, read } = fs;
/** @param {unknown} descriptor @param {unknown} callback */
fs.close = (descriptor, callback = throwIfAny) => close(descriptor, callback);

/** @param {unknown} error */
function throwIfAny(error) {
    if (error) {
        throw error;
    }
}

/** The buffer may be left out, or be among the options. @param {unknown} descriptor @param {any[]} rest */
fs.read = (descriptor, ...rest) => {
    if (rest.length > 2 || ArrayBuffer.isView(rest[0])) {
        return read(descriptor, ...rest);
    }
    const options = checkObject((rest.length > 1 ? rest[0] : null) ?? {}, "options");
    const { buffer = require("../buffer/index.js").Buffer.alloc(16384) } = options;
    return read(descriptor, buffer, options, rest.at(-1));
};

fs.exists[promisified] = function exists(/** @type {unknown} */ path) {
    return new Promise((resolve) => fs.exists(path, resolve));
};
for (const name of Object.keys(TRANSFERS)) {
    const operation = fs[name];
    operation[promisified] = (/** @type {unknown[]} */ ...args) =>
        new Promise((resolve, reject) => {
            /** @param {unknown} error @param {number} count @param {unknown} buffer */
            const settle = (error, count, buffer) =>
                error ? reject(error) : resolve(nameTransfer(name, count, buffer));
            operation(...args, settle);
        });
}

// These load on their first call, since `import` and graceful-fs read every member.
const FUNCTIONS_ELSEWHERE = {
    "./copy.js": ["cp", "cpSync"],
    "./streams.js": ["createReadStream", "createWriteStream"],
    "./watch.js": ["unwatchFile", "watch", "watchFile"],
};
for (const [file, names] of Object.entries(FUNCTIONS_ELSEWHERE)) {
    for (const name of names) {
        // Older code calls the stream makers with `new`.
        fs[name] = function (/** @type {unknown[]} */ ...args) {
            return require(file)[name](...args);
        };
    }
}
defineLazily(
    fs,
    {
        Dir: () => require("./dir.js").Dir,
        FileReadStream: () => require("./streams.js").ReadStream,
        FileWriteStream: () => require("./streams.js").WriteStream,
        ReadStream: () => require("./streams.js").ReadStream,
        WriteStream: () => require("./streams.js").WriteStream,
        promises: () => require("./promises.js"),
    },
    true,
);

module.exports = fs;
