// The fs/promises module.
const { constants } = require("./arguments.js");
const files = require("./files.js");
const tree = require("./tree.js");
const { afterOperation } = require("../loop.js");

/** Does the work now, and settles in a later turn. @param {() => unknown} work */
function later(work) {
    return new Promise((resolve, reject) => {
        try {
            afterOperation(resolve.bind(null, work()));
        } catch (error) {
            afterOperation(() => reject(error));
        }
    });
}

class FileHandle {
    /** @param {number} descriptor */
    constructor(descriptor) {
        this.fd = descriptor;
    }

    /** @param {any} [first] A buffer, or an object of all the arguments. @param {unknown[]} rest */
    read(first = {}, ...rest) {
        const isBuffer = ArrayBuffer.isView(first);
        const buffer = isBuffer
            ? first
            : (first.buffer ?? require("../buffer/index.js").Buffer.alloc(16384));
        return later(() => ({
            bytesRead: files.read(this.fd, buffer, ...(isBuffer ? rest : [first])),
            buffer,
        }));
    }

    /** @param {unknown} buffer @param {unknown[]} rest */
    write(buffer, ...rest) {
        return later(() => ({ bytesWritten: files.write(this.fd, buffer, ...rest), buffer }));
    }

    /** @param {unknown} [options] */
    readFile(options) {
        return later(() => files.readFile(this.fd, options));
    }

    /** @param {unknown} data @param {unknown} [options] */
    writeFile(data, options) {
        return later(() => files.writeFile(this.fd, data, options));
    }

    /** @param {unknown} data @param {unknown} [options] */
    appendFile(data, options) {
        return this.writeFile(data, options);
    }

    /** @param {unknown} [options] */
    stat(options) {
        return later(() => tree.fstat(this.fd, options));
    }

    /** @param {number} [length] */
    truncate(length) {
        return later(() => files.ftruncate(this.fd, length));
    }

    sync() {
        return later(() => files.fsync(this.fd));
    }

    close() {
        const descriptor = this.fd;
        this.fd = -1;
        return later(() => (descriptor < 0 ? undefined : files.close(descriptor)));
    }
}

const ON_DESCRIPTORS = ["close", "fdatasync", "fstat", "fsync", "ftruncate", "read", "write"];

/** @type {Record<string, any>} */
const promises = { constants };
for (const [name, operation] of Object.entries({ ...files, ...tree })) {
    if (!ON_DESCRIPTORS.includes(name)) {
        promises[name] = (/** @type {unknown[]} */ ...args) =>
            later(() => Reflect.apply(operation, null, args));
    }
}
/** @param {unknown} path @param {unknown} [flags] @param {unknown} [mode] */
promises.open = (path, flags, mode) => later(() => new FileHandle(files.open(path, flags, mode)));

module.exports = promises;
