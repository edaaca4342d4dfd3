// The functions and classes of Node 20 that this layer lacks. Each exists, so that a package can
// import it or extend it, and throws an error that names it when it is called.
const { defineValue } = require("../lazy.js");

/** By the module or object that has them. @type {Record<string, string>} */
const LACKING = {
    assert: "CallTracker",
    async_hooks: "createHook executionAsyncResource",
    "async_hooks.AsyncLocalStorage.prototype": "enterWith exit run",
    buffer: "resolveObjectURL",
    cluster: "Worker disconnect fork setupMaster setupPrimary",
    crypto: `Certificate Cipher Cipheriv Decipher Decipheriv DiffieHellman DiffieHellmanGroup
        ECDH KeyObject Sign Verify X509Certificate checkPrime checkPrimeSync createCipher
        createCipheriv createDecipher createDecipheriv createDiffieHellman
        createDiffieHellmanGroup createECDH createPrivateKey createPublicKey createSecretKey
        createSign createVerify diffieHellman generateKey generateKeyPair generateKeyPairSync
        generateKeySync generatePrime generatePrimeSync getCipherInfo getCiphers getCurves
        getDiffieHellman hkdf hkdfSync privateDecrypt privateEncrypt prng publicDecrypt
        publicEncrypt rng secureHeapUsed setEngine setFips sign verify`,
    "crypto.subtle": `decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign
        unwrapKey verify wrapKey`,
    dgram: "Socket createSocket",
    dns: `Resolver getServers lookup lookupService resolve resolve4 resolve6 resolveAny
        resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv
        resolveTxt reverse setServers`,
    "dns/promises": `Resolver getDefaultResultOrder getServers lookup lookupService resolve
        resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs
        resolvePtr resolveSoa resolveSrv resolveTxt reverse setDefaultResultOrder setServers`,
    domain: "Domain create createDomain",
    fs: "openAsBlob",
    "fs/promises": "lchmod",
    http: `ClientRequest IncomingMessage OutgoingMessage Server ServerResponse createServer get
        request setMaxIdleHTTPParsers validateHeaderName validateHeaderValue`,
    http2: `Http2ServerRequest Http2ServerResponse connect createSecureServer createServer
        getDefaultSettings getPackedSettings getUnpackedSettings performServerHandshake`,
    https: "Server createServer get request",
    inspector: "Session close open waitForDebugger",
    "inspector/promises": "Session close open waitForDebugger",
    Intl: "DisplayNames Locale supportedValuesOf",
    "Intl.DateTimeFormat.prototype": "formatRange formatRangeToParts",
    "Intl.ListFormat.prototype": "formatToParts",
    "Intl.NumberFormat.prototype": "formatRange formatRangeToParts formatToParts",
    "Intl.PluralRules.prototype": "selectRange",
    "Intl.RelativeTimeFormat.prototype": "formatToParts",
    module: "SourceMap register syncBuiltinESMExports",
    net: "BlockList Server Socket SocketAddress Stream connect createConnection createServer",
    perf_hooks: `Performance PerformanceMark PerformanceMeasure PerformanceObserver
        PerformanceObserverEntryList PerformanceResourceTiming createHistogram
        monitorEventLoopDelay`,
    performance: `clearResourceTimings eventLoopUtilization markResourceTiming
        setResourceTimingBufferSize timerify toJSON`,
    process: `availableMemory constrainedMemory dlopen getActiveResourcesInfo initgroups
        loadEnvFile resourceUsage setegid seteuid setgid setgroups setuid`,
    readline: "emitKeypressEvents",
    "readline/promises": "Readline",
    repl: "REPLServer Recoverable isValidSyntax start writer",
    sea: "getAsset getAssetAsBlob getRawAsset",
    stream: "duplexPair",
    "stream/web": "CompressionStream DecompressionStream TextDecoderStream TextEncoderStream",
    test: "run",
    "test.mock": "getter module setter",
    "test/reporters": "dot junit spec tap",
    tls: `SecureContext Server TLSSocket checkServerIdentity connect convertALPNProtocols
        createSecureContext createSecurePair createServer getCiphers`,
    trace_events: "createTracing getEnabledCategories",
    URL: "createObjectURL revokeObjectURL",
    util: "MIMEParams MIMEType transferableAbortController transferableAbortSignal",
    v8: `DefaultDeserializer DefaultSerializer Deserializer GCProfiler Serializer
        getHeapCodeStatistics getHeapSnapshot getHeapSpaceStatistics queryObjects
        setHeapSnapshotNearHeapLimit stopCoverage takeCoverage writeHeapSnapshot`,
    vm: "measureMemory",
    wasi: "WASI",
    worker_threads: `BroadcastChannel Worker markAsUntransferable moveMessagePortToContext
        postMessageToThread`,
};

/** Adds to an object the functions that it lacks, and returns it. @template {object} T @param {string} owner @param {T} object */
function complete(owner, object) {
    for (const name of LACKING[owner]?.split(/\s+/) ?? []) {
        const value = function () {
            throw require("../errors/index.js").unsupported(`${owner}.${name}`);
        };
        Object.defineProperty(value, "name", { value: name });
        defineValue(object, name, value, true);
    }
    return object;
}

module.exports = { complete };
