// The fs/promises module.
const { constants } = require("./constants.js");
const { FileHandle, writeAll } = require("./file-handle.js");
const files = require("./files.js");
const { later, signalOf } = require("./later.js");
const metadata = require("./metadata.js");
const tree = require("./tree.js");

/** A FileHandle has these instead, and those that start with "f". */
const ON_DESCRIPTORS = ["close", "read", "readv", "write", "writev"];

/** @type {Record<string, any>} */
const promises = { constants };
const operations = { ...files, ...metadata, ...tree.operations, realpath: tree.nativeRealpath };
for (const [name, operation] of Object.entries(operations)) {
    if (!ON_DESCRIPTORS.includes(name) && !name.startsWith("f")) {
        promises[name] = (/** @type {unknown[]} */ ...args) =>
            later(() => Reflect.apply(operation, null, args), signalOf(name, args));
    }
}

const { readFile } = promises;
Object.assign(promises, {
    /** @param {unknown} path @param {unknown} [flags] @param {unknown} [mode] */
    open: (path, flags, mode) => later(() => new FileHandle(files.open(path, flags, mode))),
    /** @param {unknown} file @param {unknown} [options] */
    readFile: (file, options) =>
        file instanceof FileHandle ? file.readFile(options) : readFile(file, options),
    /** @param {unknown} file @param {unknown} data @param {unknown} [options] */
    writeFile: (file, data, options) => writeAll(file, data, options, "w"),
    /** @param {unknown} file @param {unknown} data @param {unknown} [options] */
    appendFile: (file, data, options) => writeAll(file, data, options, "a"),
    cp: (/** @type {unknown[]} */ ...args) => require("./copy.js").promiseCp(...args),
    /** @param {unknown} path @param {unknown} [options] */
    watch: (path, options) => require("./watch.js").watchEach(path, options),
});

module.exports = promises;
