// The vm module.
const { checkArray, checkInteger, checkObject, checkString } = require("../errors/checks.js");
const { codedError, invalidType, unsupported } = require("../errors/index.js");
const native = require("../native.js");
const { Context } = require("./contexts.js");

/** @type {WeakMap<object, InstanceType<typeof Context>>} */
const contexts = new WeakMap();

/** @param {unknown} options An object, or only a file name. */
const toOptions = (options = {}) =>
    typeof options === "string" ? { filename: options } : checkObject(options, "options");

/** @param {unknown} sandbox */
const isContext = (sandbox) => contexts.has(checkObject(sandbox, "object"));

/** @param {object} sandbox */
function createContext(sandbox = {}) {
    if (Object(sandbox) !== sandbox) {
        throw invalidType("object", "of type object", sandbox);
    }
    if (!contexts.has(sandbox)) {
        contexts.set(sandbox, new Context(sandbox));
    }
    return sandbox;
}

/** @param {any} sandbox @param {(evaluate: typeof native.evaluate) => unknown} action */
function within(sandbox, action) {
    const context = contexts.get(sandbox);
    if (!context) {
        throw invalidType("contextifiedObject", "an vm.Context", sandbox);
    }
    context.copyIn();
    try {
        return action(context.evaluate);
    } finally {
        context.copyOut();
    }
}

/** @param {typeof native.evaluate} evaluate @param {unknown} code @param {Record<string, any>} options */
function run(
    evaluate,
    code,
    { filename = "evalmachine.<anonymous>", lineOffset = 0, timeout },
    onlyChecks = false,
) {
    const action = () => evaluate(`${code}`, filename, Math.max(lineOffset + 1, 1), onlyChecks);
    if (timeout === undefined) {
        return action();
    }
    return native.callWithin(
        checkInteger(timeout, "options.timeout", 1, 2 ** 32 - 1),
        action,
        () => {
            throw codedError(
                Error,
                "ERR_SCRIPT_EXECUTION_TIMEOUT",
                `Script execution timed out after ${timeout}ms`,
            );
        },
    );
}

/** @param {unknown} code @param {unknown} [options] */
const runInThisContext = (code, options) => run(native.evaluate, code, toOptions(options));

/** @param {unknown} code @param {unknown} sandbox @param {unknown} [options] */
const runInContext = (code, sandbox, options) =>
    within(sandbox, (evaluate) => run(evaluate, code, toOptions(options)));

/** @param {unknown} code @param {object} [sandbox] @param {unknown} [options] */
const runInNewContext = (code, sandbox, options) =>
    runInContext(code, createContext(sandbox), options);

/** Compiled code belongs to one realm, so each run compiles the text again. */
class Script {
    #code;
    #place;

    /** @param {unknown} code @param {unknown} [options] */
    constructor(code, options) {
        const { filename, lineOffset, cachedData } = toOptions(options);
        this.#code = `${code}`;
        this.#place = { filename, lineOffset };
        this.cachedDataRejected = cachedData === undefined ? undefined : true;
        run(native.evaluate, this.#code, this.#place, true);
    }

    /** @param {object} [options] */
    runInThisContext(options) {
        return runInThisContext(this.#code, { ...options, ...this.#place });
    }

    /** @param {unknown} sandbox @param {object} [options] */
    runInContext(sandbox, options) {
        return runInContext(this.#code, sandbox, { ...options, ...this.#place });
    }

    /** @param {object} [sandbox] @param {object} [options] */
    runInNewContext(sandbox, options) {
        return this.runInContext(createContext(sandbox), options);
    }

    /** There is nothing to cache, and any cache that comes back is rejected. */
    createCachedData() {
        return Buffer.alloc(0);
    }
}

/** @param {unknown} code @param {unknown} parameters @param {unknown} [options] */
function compileFunction(code, parameters = [], options = undefined) {
    const { filename = "", lineOffset, parsingContext, contextExtensions } = toOptions(options);
    if (contextExtensions?.length > 0) {
        throw unsupported("the contextExtensions option of vm.compileFunction");
    }
    const body = checkString(code, "code").replace(/^#!/, "//");
    const source = `(function (${checkArray(parameters, "params").join(", ")}) {${body}\n})`;
    const place = { filename, lineOffset };
    return parsingContext
        ? runInContext(source, parsingContext, place)
        : runInThisContext(source, place);
}

module.exports = {
    Script,
    compileFunction,
    constants: {
        USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
    },
    createContext,
    /** @param {unknown} code @param {unknown} [options] */
    createScript: (code, options) => new Script(code, options),
    isContext,
    runInContext,
    runInNewContext,
    runInThisContext,
};
