// The members of the absent modules that need no network, thread or V8.
const EventEmitter = require("../events/index.js");
const native = require("../native.js");

const constants = () => require("../npm/constants.bundle.js");

/** Packages make one as they load. It holds options, and nothing ever connects through it. @type {any} */
const Agent = /** @this {any} */ function Agent(/** @type {object} */ options) {
    EventEmitter.call(this);
    Object.assign(this, { options: { ...options }, requests: {}, sockets: {}, freeSockets: {} });
};
Agent.prototype = Object.assign(Object.create(EventEmitter.prototype), {
    constructor: Agent,
    destroy() {},
});

/** @param {unknown} text */
const isIPv4 = (text) => /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(`${text}`);

/** @param {unknown} text */
function isIPv6(text) {
    const [, address] = /^([\da-f:.]+)(%[\da-z.:-]+)?$/i.exec(`${text}`) ?? [];
    return address !== undefined && require("../url/whatwg.js").URL.canParse(`ws://[${address}]`);
}

/** The getter and setter of a default that nothing here reads. @param {string} name @param {unknown} value */
const setting = (name, value) => ({
    [`getDefault${name}`]: () => value,
    [`setDefault${name}`]: (/** @type {unknown} */ wanted) => void (value = wanted),
});

function getHeapStatistics() {
    const { heapTotal, heapUsed, external } = native.heapUsage();
    const limit = require("../os/index.js").totalmem();
    return {
        total_heap_size: heapTotal,
        total_physical_size: heapTotal,
        total_available_size: limit - heapTotal,
        used_heap_size: heapUsed,
        heap_size_limit: limit,
        external_memory: external,
    };
}

/** @type {Record<string, () => object>} */
module.exports = {
    cluster: () =>
        Object.assign(new EventEmitter(), {
            isMaster: true,
            isPrimary: true,
            isWorker: false,
            settings: {},
            workers: {},
        }),
    dns: () => ({
        promises: require("./builtins.js").loadBuiltin("dns/promises"),
        ...setting("ResultOrder", "verbatim"),
    }),
    domain: () => ({ active: null }),
    http: () => ({ ...constants().http, Agent, globalAgent: new Agent() }),
    http2: () => ({ constants: { ...constants().http2 } }),
    https: () => ({ Agent, globalAgent: new Agent() }),
    inspector: () => ({ url: () => undefined }),
    "inspector/promises": () => ({ url: () => undefined }),
    net: () => ({
        isIP: (/** @type {unknown} */ text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
        isIPv4,
        isIPv6,
        ...setting("AutoSelectFamily", true),
        ...setting("AutoSelectFamilyAttemptTimeout", 250),
    }),
    sea: () => ({ isSea: () => false }),
    tls: () => ({
        DEFAULT_MAX_VERSION: "TLSv1.3",
        DEFAULT_MIN_VERSION: "TLSv1.2",
        rootCertificates: [],
    }),
    v8: () => ({
        ...require("../util/serialize.js"),
        cachedDataVersionTag: () => 0,
        getHeapStatistics,
        // V8's flags tune V8.
        setFlagsFromString() {},
        startupSnapshot: { isBuildingSnapshot: () => false },
    }),
};
