// The async_hooks module, without hooks. With none installed, a resource only calls functions.
const { checkFunction, checkString } = require("./errors/checks.js");
const EventEmitter = require("./events/index.js");
const { complete } = require("./module/lacking.js");

let lastId = 1;

class AsyncResource {
    #id = ++lastId;

    /** @param {unknown} type */
    constructor(type) {
        checkString(type, "type");
    }

    /** @param {Function} action @param {unknown} [receiver] @param {unknown[]} args */
    runInAsyncScope(action, receiver, ...args) {
        return Reflect.apply(action, receiver, args);
    }

    /** @param {Function} action @param {unknown} [receiver] */
    bind(action, receiver) {
        return AsyncResource.bind(action, "", receiver);
    }

    /** @param {Function} action @param {unknown} [_type] @param {unknown} [receiver] */
    static bind(action, _type, receiver) {
        checkFunction(action, "fn");
        return receiver === undefined ? action : action.bind(receiver);
    }

    emitDestroy() {
        return this;
    }

    asyncId() {
        return this.#id;
    }

    triggerAsyncId() {
        return 0;
    }
}

class EventEmitterAsyncResource extends EventEmitter {
    asyncResource = new AsyncResource("EventEmitterAsyncResource");

    emitDestroy() {}
}

/** Nothing can enter a store, so there never is one. Packages make these as they load. */
class AsyncLocalStorage {
    getStore() {
        return undefined;
    }

    disable() {}
}
complete("async_hooks.AsyncLocalStorage.prototype", AsyncLocalStorage.prototype);

module.exports = {
    EventEmitterAsyncResource,
    api: { AsyncLocalStorage, AsyncResource, executionAsyncId: () => 0, triggerAsyncId: () => 0 },
};
