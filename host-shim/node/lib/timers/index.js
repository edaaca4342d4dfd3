// The timers module: timeouts, intervals and immediates.
const { checkFunction } = require("../errors/checks.js");
const { defineLazily } = require("../lazy.js");
const loop = require("../loop.js");
const { TimerQueue } = require("./queue.js");

const LONGEST_DELAY = 2 ** 31 - 1;
const { now } = loop;
/** @type {InstanceType<typeof TimerQueue<Timeout>>} */
const queue = new TimerQueue();
/** The pending timeouts and immediates that keep the process alive. */
const referenced = { timeouts: new Set(), immediates: new Set() };
/** The timeouts that the program has turned into numbers. @type {Map<number, Timeout>} */
const numbered = new Map();
/** @type {Immediate[]} */
let immediates = [];
let lastNumber = 0;

class Handle {
    #holders;
    #isPending = false;
    #hasRef = true;

    /** @param {Set<Handle>} holders */
    constructor(holders) {
        this.#holders = holders;
    }

    /** @param {boolean} isPending @param {boolean} hasRef */
    _update(isPending, hasRef = this.#hasRef) {
        this.#isPending = isPending;
        this.#hasRef = hasRef;
        this.#holders[isPending && hasRef ? "add" : "delete"](this);
        return this;
    }

    ref() {
        return this._update(this.#isPending, true);
    }

    unref() {
        return this._update(this.#isPending, false);
    }

    hasRef() {
        return this.#hasRef;
    }
}

class Timeout extends Handle {
    #number = 0;
    _destroyed = false;
    /** The queue's own. */
    _place = { index: -1, due: 0, order: 0 };

    /** @param {Function} callback @param {unknown} delay @param {unknown[]} args @param {boolean} repeats */
    constructor(callback, delay, args, repeats) {
        super(referenced.timeouts);
        checkFunction(callback, "callback");
        const ms = Number(delay);
        this._idleTimeout = ms >= 1 && ms <= LONGEST_DELAY ? Math.trunc(ms) : 1;
        this._onTimeout = callback;
        this._timerArgs = args;
        this._repeat = repeats;
        this.refresh();
    }

    refresh() {
        if (!this._destroyed) {
            queue.schedule(this, now() + this._idleTimeout);
            this._update(true);
        }
        return this;
    }

    close() {
        this._destroyed = true;
        queue.remove(this);
        numbered.delete(this.#number);
        return this._update(false);
    }

    _fire() {
        queue.remove(this);
        this._update(false);
        if (this._repeat) {
            this.refresh();
        } else {
            numbered.delete(this.#number);
        }
        this._onTimeout(...this._timerArgs);
    }

    [Symbol.dispose]() {
        this.close();
    }

    [Symbol.toPrimitive]() {
        this.#number ||= ++lastNumber;
        numbered.set(this.#number, this);
        return this.#number;
    }
}

class Immediate extends Handle {
    _destroyed = false;

    /** @param {Function} callback @param {unknown[]} args */
    constructor(callback, args) {
        super(referenced.immediates);
        checkFunction(callback, "callback");
        this._onImmediate = callback;
        this._argv = args;
        this._update(true);
        immediates.push(this);
    }
}

/** @param {Function} callback @param {unknown} [delay] @param {unknown[]} args */
const setTimeout = (callback, delay, ...args) => new Timeout(callback, delay, args, false);

/** @param {Function} callback @param {unknown} [delay] @param {unknown[]} args */
const setInterval = (callback, delay, ...args) => new Timeout(callback, delay, args, true);

/** @param {Function} callback @param {unknown[]} args */
const setImmediate = (callback, ...args) => new Immediate(callback, args);

/** @param {unknown} timer */
function clearTimeout(timer) {
    if (timer instanceof Timeout) {
        timer.close();
    } else if (typeof timer === "number" || typeof timer === "string") {
        numbered.get(Number(timer))?.close();
    }
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
    if (immediate instanceof Immediate) {
        immediate._destroyed = true;
        immediate._update(false);
    }
}

loop.state.timers = {
    runTimers(slackMs) {
        const limit = now() + slackMs;
        // A timer that is set meanwhile waits for the next turn, whatever the slack.
        const lastOrder = queue.lastOrder;
        for (let timer; (timer = queue.first()); ) {
            if (timer._place.due > limit || timer._place.order > lastOrder) {
                break;
            }
            loop.runTask(timer._fire.bind(timer));
        }
    },
    runImmediates() {
        const batch = immediates;
        immediates = [];
        for (const immediate of batch) {
            if (!immediate._destroyed) {
                clearImmediate(immediate);
                loop.runTask(() => immediate._onImmediate(...immediate._argv));
            }
        }
    },
    hasImmediates: () => referenced.immediates.size > 0,
    hasReferencedTimers: () => referenced.timeouts.size > 0,
    msToNextTimer: () => (queue.first()?._place.due ?? Infinity) - now(),
};

const promisified = Symbol.for("nodejs.util.promisify.custom");
Object.defineProperty(setTimeout, promisified, {
    get: () => require("./promises.js").setTimeout,
});
Object.defineProperty(setImmediate, promisified, {
    get: () => require("./promises.js").setImmediate,
});

module.exports = {
    setTimeout,
    clearTimeout,
    setImmediate,
    clearImmediate,
    setInterval,
    clearInterval: clearTimeout,
};
defineLazily(module.exports, { promises: () => require("./promises.js") }, true);
