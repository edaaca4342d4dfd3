// The worker_threads module, as the main thread sees it. A channel works within that thread.
const EventEmitter = require("./events/index.js");
const { afterOperation } = require("./loop.js");
const structuredClone = require("./util/structured-clone.js");

/** @type {WeakMap<MessagePort, { peer: MessagePort, inbox: unknown[], isClosed: boolean }>} */
const states = new WeakMap();
/** @param {MessagePort} port @returns {any} */
const stateOf = (port) => states.get(port);

/** Messages wait until the port has a listener. @param {MessagePort} port */
function deliverSoon(port) {
    afterOperation(() => {
        const { inbox } = stateOf(port);
        while (inbox.length > 0 && port.listenerCount("message") > 0) {
            port.emit("message", inbox.shift());
        }
    });
}

class MessagePort extends EventEmitter {
    /** The emitter's listener for each that takes an event. @type {Map<Function, Function>} */
    #adapters = new Map();
    /** @type {Function | null} */
    #handler = null;

    constructor() {
        super();
        this.on("newListener", () => deliverSoon(this));
    }

    /** @param {unknown} value @param {any} [transfer] */
    postMessage(value, transfer) {
        const { peer, isClosed } = stateOf(this);
        const copy = structuredClone(value, Array.isArray(transfer) ? { transfer } : transfer);
        if (!isClosed) {
            stateOf(peer).inbox.push(copy);
            deliverSoon(peer);
        }
    }

    /** @param {string} type @param {Function} listener */
    addEventListener(type, listener) {
        this.#adapters.set(listener, (/** @type {unknown} */ data) =>
            listener.call(this, { type, data, target: this }),
        );
        this.on(type, this.#adapters.get(listener));
    }

    /** @param {string} type @param {Function} listener */
    removeEventListener(type, listener) {
        this.off(type, this.#adapters.get(listener) ?? listener);
    }

    get onmessage() {
        return this.#handler;
    }

    set onmessage(handler) {
        if (this.#handler) {
            this.removeEventListener("message", this.#handler);
        }
        this.#handler = handler;
        if (handler) {
            this.addEventListener("message", handler);
        }
    }

    close() {
        for (const port of [this, stateOf(this).peer].filter((each) => !stateOf(each).isClosed)) {
            stateOf(port).isClosed = true;
            afterOperation(() => port.emit("close"));
        }
    }

    // A port is always started, and never keeps the process alive.
    start() {}
    ref() {}
    unref() {}
}

class MessageChannel {
    port1 = new MessagePort();
    port2 = new MessagePort();

    constructor() {
        states.set(this.port1, { peer: this.port2, inbox: [], isClosed: false });
        states.set(this.port2, { peer: this.port1, inbox: [], isClosed: false });
    }
}

const environmentData = new Map();

module.exports = {
    MessageChannel,
    MessagePort,
    SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
    getEnvironmentData: environmentData.get.bind(environmentData),
    isMainThread: true,
    parentPort: null,
    /** @param {MessagePort} port */
    receiveMessageOnPort: (port) =>
        stateOf(port).inbox.length > 0 ? { message: stateOf(port).inbox.shift() } : undefined,
    resourceLimits: {},
    /** @param {unknown} key @param {unknown} value */
    setEnvironmentData: (key, value) => void environmentData.set(key, value),
    threadId: 0,
    workerData: null,
};
