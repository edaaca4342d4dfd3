// The synchronous operations on a file's status, mode, owner and times.
const { checkInteger } = require("../errors/checks.js");
const { checkCall, systemError } = require("../errors/index.js");
const native = require("../native.js");
const { toDescriptor, toMode, toModeBits, toPath, toTimestamp } = require("./arguments.js");
const { errnos, linux } = require("./constants.js");
const { makeStats } = require("./stats.js");

const { system } = native;

/** @param {import("../native.js").Path | number} file @param {string} syscall @param {any} options @returns {any} */
function statusOf(file, syscall, options) {
    const asBigInts = options?.bigint === true;
    const values = native.stat(file, syscall !== "lstat", asBigInts);
    if (typeof values !== "number") {
        return makeStats(values, asBigInts);
    }
    if (options?.throwIfNoEntry === false && [errnos.ENOENT, errnos.ENOTDIR].includes(-values)) {
        return undefined;
    }
    throw systemError(values, syscall, typeof file === "number" ? undefined : file);
}

/** @param {unknown} file @param {{ bigint?: boolean }} [options] */
function statfs(file, options) {
    const path = toPath(file);
    const words = new BigUint64Array(15);
    checkCall(system.statfs(path, new Uint8Array(words.buffer)), "statfs", path);
    const names = ["type", "bsize", "blocks", "bfree", "bavail", "files", "ffree"];
    const values = names.map((name, i) => [name, options?.bigint ? words[i] : Number(words[i])]);
    return Object.assign(new StatFs(), Object.fromEntries(values));
}

class StatFs {}

/** @param {unknown} user @param {unknown} group */
const toOwner = (user, group) => [
    checkInteger(user, "uid", -1, 2 ** 32 - 1),
    checkInteger(group, "gid", -1, 2 ** 32 - 1),
];

/** Two of `struct timespec`, to the microsecond as in Node. @param {unknown[]} times */
function toTimes(...times) {
    const words = times.flatMap((time, index) => {
        const exact = toTimestamp(time, index === 0 ? "atime" : "mtime");
        const seconds = Math.floor(exact);
        const microseconds = Math.min(Math.round((exact - seconds) * 1e6), 999_999);
        // The kernel refuses negative nanoseconds.
        return Number.isFinite(exact) ? [BigInt(seconds), BigInt(microseconds * 1000)] : [0n, -1n];
    });
    return new Uint8Array(BigInt64Array.from(words).buffer);
}

/** @param {string} syscall @param {(path: import("../native.js").Path, ...rest: unknown[]) => number} call */
const onPath =
    (syscall, call) =>
    (/** @type {unknown} */ file, /** @type {unknown[]} */ ...rest) => {
        const path = toPath(file);
        checkCall(call(path, ...rest), syscall, path);
    };

const NO_FOLLOW = linux.AT_SYMLINK_NOFOLLOW;

/** @type {Record<string, (...args: any[]) => any>} */
module.exports = {
    stat: (path, options) => statusOf(toPath(path), "stat", options),
    lstat: (path, options) => statusOf(toPath(path), "lstat", options),
    fstat: (descriptor, options) => statusOf(toDescriptor(descriptor), "fstat", options),
    statfs,
    access: onPath("access", (path, mode) => system.access(path, toModeBits(mode))),
    chmod: onPath("chmod", (path, mode) => system.chmod(path, toMode(mode))),
    chown: onPath("chown", (path, user, group) => system.chown(path, ...toOwner(user, group), 0)),
    lchown: onPath("lchown", (path, user, group) =>
        system.chown(path, ...toOwner(user, group), NO_FOLLOW),
    ),
    utimes: onPath("utime", (path, a, m) => system.utimes(path, toTimes(a, m), 0)),
    lutimes: onPath("lutime", (path, a, m) => system.utimes(path, toTimes(a, m), NO_FOLLOW)),
    fchmod(descriptor, mode) {
        const bits = toMode(mode);
        checkCall(system.fchmod(toDescriptor(descriptor), bits), "fchmod");
    },
    fchown(descriptor, user, group) {
        const owner = toOwner(user, group);
        checkCall(system.fchown(toDescriptor(descriptor), ...owner), "fchown");
    },
    futimes(descriptor, accessed, modified) {
        const times = toTimes(accessed, modified);
        checkCall(system.futimes(toDescriptor(descriptor), times), "futime");
    },
};
