// The stream module: readable-stream, and the conversions that it leaves out.
const Stream = require("../npm/streams.bundle.js");

const { Duplex, Readable, Writable } = Stream;
const web = () => require("../npm/web-streams.bundle.js");

// For one tick after `construct` has ended, readable-stream lets a new write overtake those that
// are waiting. Uncorking sends those first.
for (const name of ["write", "end"]) {
    const method = Writable.prototype[name];
    /** @this {any} @param {unknown} chunk @param {unknown} encoding @param {unknown} callback */
    Writable.prototype[name] = Duplex.prototype[name] = function (chunk, encoding, callback) {
        if (this._construct && this._writableState.length > 0) {
            this.cork();
            this.uncork();
        }
        return method.call(this, chunk, encoding, callback);
    };
}

/** @param {any} source @param {object} [options] */
Readable.fromWeb = (source, options) => Readable.from(source, { objectMode: false, ...options });

/** @param {any} source */
Readable.toWeb = (source) => web().ReadableStream.from(source);

/** @param {any} sink @param {object} [options] */
Writable.fromWeb = (sink, options) => {
    const writer = sink.getWriter();
    /** @param {Promise<unknown>} promise @param {(error?: unknown) => void} callback */
    const report = (promise, callback) => void promise.then(() => callback(), callback);
    return new Writable({
        ...options,
        /** @param {unknown} chunk @param {string} _ @param {() => void} callback */
        write: (chunk, _, callback) => report(writer.write(chunk), callback),
        final: (/** @type {() => void} */ callback) => report(writer.close(), callback),
        /** @param {unknown} error @param {(error: unknown) => void} callback */
        destroy: (error, callback) => report(writer.abort(error), () => callback(error)),
    });
};

/** @param {any} sink */
Writable.toWeb = (sink) => {
    /** @param {string} method @param {unknown[]} args */
    const call = (method, ...args) =>
        new Promise((resolve, reject) => {
            sink[method](...args, (/** @type {unknown} */ error) =>
                error ? reject(error) : resolve(undefined),
            );
        });
    return new (web().WritableStream)({
        start: (/** @type {any} */ controller) =>
            void sink.on("error", controller.error.bind(controller)),
        write: (/** @type {unknown} */ chunk) => call("write", chunk),
        close: () => call("end"),
        abort: (/** @type {unknown} */ reason) => void sink.destroy(reason),
    });
};

/** @param {any} pair @param {object} [options] */
Duplex.fromWeb = ({ readable, writable }, options) =>
    Duplex.from({
        readable: Readable.fromWeb(readable, options),
        writable: Writable.fromWeb(writable, options),
    });

/** @param {unknown} duplex */
Duplex.toWeb = (duplex) => ({ readable: Readable.toWeb(duplex), writable: Writable.toWeb(duplex) });

module.exports = Stream;
