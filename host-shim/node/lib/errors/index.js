// Makes errors with Node's codes and messages, and checks arguments.

/** By errno: the code, and libuv's words for it. @type {Record<number, [string, string]>} */
const SYSTEM_ERRORS = {
    1: ["EPERM", "operation not permitted"],
    2: ["ENOENT", "no such file or directory"],
    3: ["ESRCH", "no such process"],
    4: ["EINTR", "interrupted system call"],
    5: ["EIO", "i/o error"],
    6: ["ENXIO", "no such device or address"],
    9: ["EBADF", "bad file descriptor"],
    11: ["EAGAIN", "resource temporarily unavailable"],
    12: ["ENOMEM", "not enough memory"],
    13: ["EACCES", "permission denied"],
    16: ["EBUSY", "resource busy or locked"],
    17: ["EEXIST", "file already exists"],
    18: ["EXDEV", "cross-device link not permitted"],
    19: ["ENODEV", "no such device"],
    20: ["ENOTDIR", "not a directory"],
    21: ["EISDIR", "illegal operation on a directory"],
    22: ["EINVAL", "invalid argument"],
    23: ["ENFILE", "file table overflow"],
    24: ["EMFILE", "too many open files"],
    26: ["ETXTBSY", "text file is busy"],
    27: ["EFBIG", "file too large"],
    28: ["ENOSPC", "no space left on device"],
    29: ["ESPIPE", "invalid seek"],
    30: ["EROFS", "read-only file system"],
    31: ["EMLINK", "too many links"],
    32: ["EPIPE", "broken pipe"],
    36: ["ENAMETOOLONG", "name too long"],
    38: ["ENOSYS", "function not implemented"],
    39: ["ENOTEMPTY", "directory not empty"],
    40: ["ELOOP", "too many symbolic links encountered"],
    95: ["ENOTSUP", "operation not supported on socket"],
};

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
    const heading = `${error.name} [${code}]`;
    const hidden = { writable: true, configurable: true };
    Object.defineProperties(error, {
        stack: { ...hidden, value: heading + String(error.stack).slice(error.name.length) },
        toString: { ...hidden, value: () => `${heading}: ${error.message}` },
    });
    return Object.assign(error, { code });
}

/** @param {number} errno Of either sign. @param {string} syscall @param {string} [path] @param {string} [dest] */
function systemError(errno, syscall, path, dest) {
    const [code, text] = SYSTEM_ERRORS[Math.abs(errno)] ?? ["UNKNOWN", "unknown error"];
    const paths = [path, dest].filter((each) => each !== undefined).map((each) => ` '${each}'`);
    return Object.assign(
        new Error(`${code}: ${text}, ${syscall}${paths.join(" ->")}`),
        { errno: -Math.abs(errno), code, syscall },
        path !== undefined && { path },
        dest !== undefined && { dest },
    );
}

/**
 * Passes on the result of a system call, or throws if it is minus an errno.
 * @template T
 * @param {T} result
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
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
        return value.constructor?.name ? `an instance of ${value.constructor.name}` : show(value);
    }
    const isLong = typeof value === "string" && value.length > 28;
    return `type ${typeof value} (${show(isLong ? `${value.slice(0, 25)}...` : value)})`;
}

/** @param {string} name @param {string} expected Such as "of type string". @param {unknown} value */
function invalidType(name, expected, value) {
    const subject = name.endsWith(" argument") ? name : `"${name}" argument`;
    const message = `The ${subject} must be ${expected}. Received ${describeReceived(value)}`;
    return codedError(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

/** @param {string} name @param {unknown} value @param {string} problem */
const invalidValue = (name, value, problem = "is invalid") =>
    codedError(
        TypeError,
        "ERR_INVALID_ARG_VALUE",
        `The argument '${name}' ${problem}. Received ${show(value)}`,
    );

/** @param {string} name @param {string} range @param {unknown} value */
function outOfRange(name, range, value) {
    const message = `The value of "${name}" is out of range. It must be ${range}. Received ${show(value)}`;
    return codedError(RangeError, "ERR_OUT_OF_RANGE", message);
}

/** @param {unknown} value @param {string} name */
function checkFunction(value, name) {
    if (typeof value !== "function") {
        throw invalidType(name, "of type function", value);
    }
}

/** @param {unknown} value @param {string} name @param {number} least @param {number} most */
function checkInteger(value, name, least, most) {
    if (typeof value !== "number") {
        throw invalidType(name, "of type number", value);
    }
    if (!Number.isInteger(value)) {
        throw outOfRange(name, "an integer", value);
    }
    if (value < least || value > most) {
        throw outOfRange(name, `>= ${least} && <= ${most}`, value);
    }
    return value;
}

module.exports = {
    SYSTEM_ERRORS,
    checkCall,
    checkFunction,
    checkInteger,
    codedError,
    invalidType,
    invalidValue,
    outOfRange,
    systemError,
};
