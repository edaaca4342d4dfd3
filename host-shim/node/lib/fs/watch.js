// fs.watch, on inotify, and fs.watchFile, on a timer.
const {
    checkBoolean,
    checkFunction,
    checkInteger,
    checkObject,
    whenAborted,
} = require("../errors/checks.js");
const { checkCall, pathText } = require("../errors/index.js");
const EventEmitter = require("../events/index.js");
const loop = require("../loop.js");
const native = require("../native.js");
const { basename, resolve } = require("../path/index.js");
const timers = require("../timers/index.js");
const { Watcher, addReferenceMethods } = require("../watchers.js");
const { childPath, encodeName, toOptions, toPath } = require("./arguments.js");
const { constants, linux } = require("./constants.js");
const { makeStats } = require("./stats.js");
const { entriesOf } = require("./tree.js");

/** @typedef {import("../native.js").Path} Path */

/** Bits of an inotify mask. */
const IN = { CHANGES: 0x6, RENAMES: 0xfc0, ARRIVALS: 0x180, ISDIR: 0x40000000 };
/** `struct inotify_event` has four 32-bit fields before its name. */
const EVENT_HEADER = 16;
const scratch = new Uint8Array(16384);

class FSWatcher extends EventEmitter {
    #watcher;
    #root;
    #options;
    /** The folder that each inotify watch is on, from the root. @type {Map<number, Path>} */
    #folders = new Map();
    #isClosed = false;

    /** @param {Path} root @param {Record<string, any>} options */
    constructor(root, options) {
        super();
        this.#root = root;
        this.#options = options;
        const descriptor = checkCall(native.system.inotifyInit(linux.O_CLOEXEC), "watch", root);
        this.#watcher = new Watcher(descriptor, () => this.#receive());
        try {
            this.#add("", false);
        } catch (error) {
            native.system.close(descriptor);
            throw Object.assign(Object(error), { filename: pathText(root) });
        }
        this.#watcher.start().isReferenced = options.persistent ?? true;
    }

    /** @param {Path} relative @param {boolean} isNew If so, what is already in it has not been reported. */
    #add(relative, isNew) {
        const path = relative ? childPath(this.#root, relative) : this.#root;
        const id = native.system.inotifyAdd(
            this.#watcher.descriptor,
            path,
            IN.CHANGES | IN.RENAMES,
        );
        if (id < 0 && relative) {
            return;
        }
        this.#folders.set(checkCall(id, "watch", path), relative);
        const isListed = this.#options.recursive && typeof native.readdir(path) !== "number";
        for (const { name, kind } of isListed ? entriesOf(path) : []) {
            const child = relative ? childPath(relative, name) : name;
            if (isNew) {
                this.#report("rename", child);
            }
            if (kind === constants.S_IFDIR && !this.#isClosed) {
                this.#add(child, isNew);
            }
        }
    }

    /** @param {string} type @param {Path} name */
    #report(type, name) {
        if (!this.#isClosed) {
            this.emit("change", type, encodeName(name, this.#options.encoding));
        }
    }

    #receive() {
        const bytes = scratch.slice(
            0,
            Math.max(native.read(this.#watcher.descriptor, scratch, -1), 0),
        );
        for (let at = 0; at < bytes.length; ) {
            const [id, mask, , size] = new Int32Array(bytes.buffer, at, 4);
            const padded = bytes.subarray(at + EVENT_HEADER, (at += EVENT_HEADER + size));
            const folder = this.#folders.get(id) ?? "";
            const name = size > 0 ? padded.subarray(0, padded.indexOf(0)) : "";
            if (!(mask & (IN.CHANGES | IN.RENAMES)) || (folder && !name)) {
                continue;
            }
            const path = folder ? childPath(folder, name) : name || basename(pathText(this.#root));
            this.#report(mask & IN.RENAMES ? "rename" : "change", path);
            if (
                this.#options.recursive &&
                mask & IN.ISDIR &&
                mask & IN.ARRIVALS &&
                !this.#isClosed
            ) {
                this.#add(path, true);
            }
        }
    }

    close() {
        if (!this.#isClosed) {
            this.#isClosed = true;
            this.#watcher.stop();
            native.system.close(this.#watcher.descriptor);
            loop.nextTick(() => this.emit("close"));
        }
    }

    static {
        addReferenceMethods(this, (self) => self.#watcher);
    }
}

/** @param {unknown} file @param {unknown} [options] @param {unknown} listener */
function watch(file, options, listener = options) {
    const settings = toOptions(options);
    checkBoolean(settings.recursive ?? false, "options.recursive");
    checkBoolean(settings.persistent ?? true, "options.persistent");
    const watcher = new FSWatcher(toPath(file, "filename"), settings);
    if (typeof listener === "function") {
        watcher.on("change", listener);
    }
    if (settings.signal?.aborted) {
        loop.nextTick(() => watcher.close());
    }
    return watcher.once(
        "close",
        whenAborted(settings.signal, () => watcher.close()),
    );
}

/** fs/promises' watch. @param {unknown} file @param {unknown} options */
async function* watchEach(file, options = {}) {
    const { signal } = toOptions(checkObject(options, "options"));
    const watcher = watch(file, options);
    try {
        for await (const [eventType, filename] of EventEmitter.on(watcher, "change", { signal })) {
            yield { eventType, filename };
        }
    } finally {
        watcher.close();
    }
}

/** By absolute path. @type {Map<string, StatWatcher>} */
const statWatchers = new Map();

class StatWatcher extends EventEmitter {
    #timer;

    /** @param {string} path @param {Record<string, any>} options */
    constructor(path, { bigint = false, interval = 5007, persistent = true }) {
        super();
        const absent = Array(14).fill(bigint ? 0n : 0);
        const look = () => {
            const values = native.stat(path, true, bigint);
            return typeof values === "number" ? absent : values;
        };
        /** Reading a file changes its access time, and that is no change. @param {unknown[]} values */
        const summaryOf = (values) => values.toSpliced(10, 1).join();
        let last = look();
        /** @param {unknown[]} values */
        const report = (values) => {
            const previous = last;
            last = values;
            this.emit("change", makeStats(values, bigint), makeStats(previous, bigint));
        };
        if (last === absent) {
            loop.afterOperation(() => report(absent));
        }
        const poll = () => {
            const values = look();
            if (summaryOf(values) !== summaryOf(last)) {
                report(values);
            }
        };
        this.#timer = timers.setInterval(poll, checkInteger(interval, "interval", 0, 2 ** 32 - 1));
        if (!persistent) {
            this.unref();
        }
    }

    stop() {
        if (!this.#timer._destroyed) {
            this.#timer.close();
            loop.nextTick(() => this.emit("stop"));
        }
    }

    ref() {
        this.#timer.ref();
        return this;
    }

    unref() {
        this.#timer.unref();
        return this;
    }
}

/** @param {unknown} file @param {any} options @param {unknown} listener */
function watchFile(file, options, listener = options) {
    const path = resolve(pathText(toPath(file)));
    checkFunction(listener, "listener");
    const watcher = statWatchers.get(path) ?? new StatWatcher(path, { ...options });
    statWatchers.set(path, watcher);
    return watcher.on("change", listener);
}

/** @param {unknown} file @param {unknown} [listener] */
function unwatchFile(file, listener) {
    const path = resolve(pathText(toPath(file)));
    const watcher = statWatchers.get(path);
    if (typeof listener === "function") {
        watcher?.removeListener("change", listener);
    } else {
        watcher?.removeAllListeners("change");
    }
    if (watcher?.listenerCount("change") === 0) {
        watcher.stop();
        statWatchers.delete(path);
    }
}

module.exports = { unwatchFile, watch, watchEach, watchFile };
