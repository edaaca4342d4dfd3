// Event, CustomEvent and EventTarget.
const { nextTick } = require("../loop.js");
const shim = require("../npm/event-target.bundle.js");

const { Event, EventTarget } = shim;

shim.setWarningHandler(() => {});
shim.setErrorHandler((/** @type {unknown} */ error) =>
    nextTick(() => {
        throw error;
    }),
);

class CustomEvent extends Event {
    #detail;

    /** @param {string} type @param {{ detail?: unknown }} [options] */
    constructor(type, options) {
        super(type, options);
        this.#detail = options?.detail ?? null;
    }

    get detail() {
        return this.#detail;
    }
}

/** Gives a class a property such as `onabort`. @param {object} prototype @param {string} type */
function defineEventHandler(prototype, type) {
    Object.defineProperty(prototype, `on${type}`, {
        configurable: true,
        get() {
            return shim.getEventAttributeValue(this, type);
        },
        set(listener) {
            shim.setEventAttributeValue(this, type, listener);
        },
    });
}

module.exports = { CustomEvent, Event, EventTarget, defineEventHandler };
