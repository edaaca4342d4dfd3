// Makes errors with Node's codes and messages.
const { defineValue } = require("../lazy.js");

/** @param {unknown} value @returns {string} */
const show = (value) => require("../util/inspect.js").inspect(value);

/**
 * Like Node's own errors, it shows its code in `stack` and `toString()` but not in `name`.
 * @param {ErrorConstructor} Type
 * @param {string} code
 * @param {string} message
 */
function codedError(Type, code, message) {
    const error = new Type(message);
    const toString = () => `${error.name} [${code}]: ${error.message}`;
    defineValue(error, "toString", toString);
    require("./stack.js").headings.set(error, toString);
    return Object.assign(error, { code });
}

/** @param {number} errno Of either sign. */
const describeErrno = (errno) =>
    require("./system-errors.js")[Math.abs(errno)] ?? ["UNKNOWN", "unknown error"];

/** @typedef {import("../native.js").Path} Path */

/** @param {Path} path */
const pathText = (path) =>
    typeof path === "string" ? path : require("../native.js").bytes.decodeUtf8(path);

/** @param {number} errno Of either sign. @param {string} syscall @param {Path} [path] @param {Path} [dest] */
function systemError(errno, syscall, path, dest) {
    const [code, text] = describeErrno(errno);
    const paths = [path, dest].filter((each) => each !== undefined).map(pathText);
    const quoted = paths.map((each) => ` '${each}'`).join(" ->");
    return Object.assign(
        new Error(`${code}: ${text}, ${syscall}${quoted}`),
        { errno: -Math.abs(errno), code, syscall },
        path !== undefined && { path: paths[0] },
        dest !== undefined && { dest: paths[1] },
    );
}

/** The short form, such as "kill ESRCH", of calls that are not about files. @param {number} errno @param {string} syscall */
function errnoError(errno, syscall) {
    const [code] = describeErrno(errno);
    return Object.assign(new Error(`${syscall} ${code}`), {
        errno: -Math.abs(errno),
        code,
        syscall,
    });
}

/**
 * A refusal of Node's own, which reads like a failed system call.
 * @param {string} code
 * @param {string} title
 * @param {{ errno: number, syscall: string, path: string, message: string }} details
 */
function refusal(code, title, details) {
    const { errno, syscall, path, message } = details;
    const info = { code: describeErrno(errno)[0], ...details };
    const text = `${title}: ${syscall} returned ${info.code} (${message}) ${path}`;
    const error = codedError(Error, code, text);
    Object.defineProperty(error, "name", { value: "SystemError", writable: true });
    return Object.assign(error, { info, errno, syscall, path });
}

/**
 * Passes on the result of a system call, or throws if it is minus an errno.
 * @template T
 * @param {T} result
 * @param {string} syscall
 * @param {Path} [path]
 * @param {Path} [dest]
 */
function checkCall(result, syscall, path, dest) {
    if (typeof result === "number" && result < 0) {
        throw systemError(result, syscall, path, dest);
    }
    return result;
}

/** @param {any} value */
function describeReceived(value) {
    if (value === null || value === undefined) {
        return String(value);
    }
    if (typeof value === "function") {
        return `function ${value.name}`;
    }
    if (typeof value === "object") {
        return value.constructor?.name
            ? `an instance of ${value.constructor.name}`
            : require("../util/inspect.js").inspect(value, { depth: -1 });
    }
    const isLong = typeof value === "string" && value.length > 28;
    return `type ${typeof value} (${show(isLong ? `${value.slice(0, 25)}...` : value)})`;
}

/** @param {string} name */
const roleOf = (name) => (name.includes(".") ? "property" : "argument");

/** @param {string} name @param {string} expected Such as "of type string". @param {unknown} value */
function invalidType(name, expected, value) {
    const subject = /^\w*( argument)?$/.exec(name)?.[1] ? name : `"${name}" ${roleOf(name)}`;
    const message = `The ${subject} must be ${expected}. Received ${describeReceived(value)}`;
    return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

/** @param {string} name @param {unknown} value @param {string} problem */
const invalidValue = (name, value, problem = "is invalid") =>
    codedError(
        TypeError,
        "ERR_INVALID_ARG_VALUE",
        `The ${roleOf(name)} '${name}' ${problem}. Received ${show(value)}`,
    );

/** @param {string} name @param {string} range @param {any} value */
function outOfRange(name, range, value) {
    const isWhole = typeof value === "bigint" || Number.isInteger(value);
    const isLarge = isWhole && (value > 2 ** 32 || value < -(2 ** 32));
    const shown = isLarge ? show(value).replace(/\B(?=(\d{3})+n?$)/g, "_") : show(value);
    const message = `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
    return codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

/** @param {string[]} names */
function missingArguments(...names) {
    const list = names.map((name) => `"${name}"`).join(" and ");
    const message = `The ${list} argument${names.length > 1 ? "s" : ""} must be specified`;
    return codedError(TypeError, "ERR_MISSING_ARGS", message);
}

class AbortError extends Error {
    code = "ABORT_ERR";
    name = "AbortError";

    /** @param {{ reason?: unknown }} [signal] */
    constructor(signal) {
        super("The operation was aborted", { cause: signal?.reason });
    }
}

/** @param {string} feature Such as "http.createServer". */
const unsupported = (feature) =>
    codedError(
        Error,
        "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM",
        `reheat run does not have ${feature}. Reheat's docs/node.md lists what is supported.`,
    );

module.exports = {
    AbortError,
    checkCall,
    codedError,
    describeErrno,
    errnoError,
    invalidType,
    invalidValue,
    missingArguments,
    outOfRange,
    pathText,
    refusal,
    systemError,
    unsupported,
};
