// fs.cp. The walk is a generator that yields each answer of the filter, so that the asynchronous
// form can wait for it.
const { checkBoolean, checkFunction, checkObject } = require("../errors/checks.js");
const { codedError, pathText, refusal } = require("../errors/index.js");
const native = require("../native.js");
const { dirname, isAbsolute, normalize, resolve } = require("../path/index.js");
const { childPath, concatPaths, toModeBits, toPath } = require("./arguments.js");
const { errnos } = require("./constants.js");
const { copyFile } = require("./files.js");
const { later } = require("./later.js");
const metadata = require("./metadata.js");
const { entriesOf, operations, parentOf } = require("./tree.js");

/** @typedef {import("../native.js").Path} Path */
/** @typedef {Record<string, any>} Options */

const { chmod, lstat, stat, utimes } = metadata;
const { mkdir, symlink, unlink } = operations;
const SWITCHES = {
    dereference: false,
    errorOnExist: false,
    force: true,
    preserveTimestamps: false,
    recursive: false,
    verbatimSymlinks: false,
};

/** Each refusal's title and errno. @type {Record<string, [string, number]>} */
const REFUSALS = {
    CP_DIR_TO_NON_DIR: ["Cannot overwrite directory with non-directory", errnos.EISDIR],
    CP_EEXIST: ["Target already exists", errnos.EEXIST],
    CP_EINVAL: ["Invalid src or dest", errnos.EINVAL],
    CP_FIFO_PIPE: ["Cannot copy a FIFO pipe", errnos.EINVAL],
    CP_NON_DIR_TO_DIR: ["Cannot overwrite non-directory with directory", errnos.ENOTDIR],
    CP_SOCKET: ["Cannot copy a socket file", errnos.EINVAL],
    CP_SYMLINK_TO_SUBDIRECTORY: ["Cannot overwrite symlink in subdirectory of self", errnos.EINVAL],
    EISDIR: ["Path is a directory", errnos.EISDIR],
};

/** @param {string} kind @param {Path} path @param {string} message */
function refuse(kind, path, message) {
    const [title, errno] = REFUSALS[kind];
    return refusal(`ERR_FS_${kind}`, title, {
        errno,
        syscall: "cp",
        path: pathText(path),
        message,
    });
}

/** @param {unknown} options @returns {Options} */
function toCopyOptions(options = {}) {
    /** @type {Options} */
    const all = { ...SWITCHES, ...checkObject(options, "options") };
    Object.keys(SWITCHES).forEach((name) => checkBoolean(all[name], `options.${name}`));
    toModeBits(all.mode);
    if (all.dereference && all.verbatimSymlinks) {
        const message =
            'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
        throw codedError(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
    }
    if (all.filter !== undefined) {
        checkFunction(all.filter, "options.filter");
    }
    return all;
}

/** @param {any} a @param {any} b */
const isSameFile = (a, b) => a.ino === b?.ino && a.dev === b.dev;

/** @param {Path} inner @param {Path} outer */
const liesIn = (inner, outer) =>
    `${resolve(pathText(inner))}/`.startsWith(`${resolve(pathText(outer))}/`.replace(/^\/\//, "/"));

/** Whether the folder is an ancestor of the path, even by way of links. @param {any} folder @param {Path} path @returns {boolean} */
function contains(folder, path) {
    for (let each = resolve(pathText(path)); each !== "/"; ) {
        each = dirname(each);
        const real = native.realpath(each);
        if (typeof real === "string") {
            const status = stat(real, { bigint: true });
            return isSameFile(folder, status) || (real !== "/" && contains(folder, real));
        }
    }
    return false;
}

/** @param {Path} from @param {Path} to @param {any} source @param {any} existing @param {Options} options */
function copyRegular(from, to, source, existing, options) {
    if (existing && !options.force) {
        if (options.errorOnExist) {
            throw refuse("CP_EEXIST", to, `${pathText(to)} already exists`);
        }
        return;
    }
    // Writing into it would change whatever it is a link to, or another name of.
    if (existing) {
        unlink(to);
    }
    copyFile(from, to, options.mode);
    if (options.preserveTimestamps) {
        utimes(to, source.atime, source.mtime);
    }
}

/** Where a link leads, as an absolute path. @param {Path} link @returns {Path} */
function targetOf(link) {
    const target = /** @type {Path} */ (native.readlink(link));
    if (isAbsolute(pathText(target))) {
        return target;
    }
    const start = isAbsolute(pathText(link)) ? link : childPath(resolve(), link);
    const whole = concatPaths(parentOf(start), "/", target);
    return typeof whole === "string" ? resolve(whole) : whole;
}

/** @param {Path} from @param {Path} to @param {any} existing @param {Options} options */
function copyLink(from, to, existing, options) {
    const target = options.verbatimSymlinks
        ? /** @type {Path} */ (native.readlink(from))
        : targetOf(from);
    // Only another link is replaced. Over anything else, symlink fails with EEXIST.
    if (existing?.isSymbolicLink()) {
        const former = targetOf(to);
        const [ours, theirs] = [pathText(target), pathText(former)];
        const isFolder = stat(from, { throwIfNoEntry: false })?.isDirectory();
        if (isFolder && liesIn(former, target)) {
            throw refuse(
                "CP_EINVAL",
                to,
                `cannot copy ${ours} to a subdirectory of self ${theirs}`,
            );
        }
        if (isFolder && liesIn(target, former)) {
            throw refuse(
                "CP_SYMLINK_TO_SUBDIRECTORY",
                to,
                `cannot overwrite ${theirs} with ${ours}`,
            );
        }
        unlink(to);
    }
    symlink(target, to);
}

/** @param {Path} from @param {Path} to @param {any} source @param {any} existing */
function checkPair(from, to, source, existing) {
    const [ours, theirs] = [pathText(from), pathText(to)];
    if (isSameFile(source, existing)) {
        throw refuse("CP_EINVAL", to, "src and dest cannot be the same");
    }
    if (existing && source.isDirectory() && !existing.isDirectory()) {
        const message = `cannot overwrite non-directory ${theirs} with directory ${ours}`;
        throw refuse("CP_DIR_TO_NON_DIR", to, message);
    }
    if (existing?.isDirectory() && !source.isDirectory()) {
        const message = `cannot overwrite directory ${theirs} with non-directory ${ours}`;
        throw refuse("CP_NON_DIR_TO_DIR", to, message);
    }
    if (source.isDirectory() && contains(source, to)) {
        throw refuse("CP_EINVAL", to, `cannot copy ${ours} to a subdirectory of self ${theirs}`);
    }
    if (source.isSocket() || source.isFIFO()) {
        throw refuse(source.isFIFO() ? "CP_FIFO_PIPE" : "CP_SOCKET", to, `cannot copy ${ours}`);
    }
}

/** @param {Path} folder @param {Path} name */
function below(folder, name) {
    const path = childPath(folder, name);
    return typeof path === "string" ? normalize(path) : path;
}

/** @param {Path} from @param {Path} to @param {Options} options @returns {Generator<unknown, void, unknown>} */
function* walk(from, to, options) {
    if (options.filter && !(yield options.filter(from, to))) {
        return;
    }
    const inspect = options.dereference ? stat : lstat;
    const source = inspect(from, { bigint: true });
    const existing = inspect(to, { bigint: true, throwIfNoEntry: false });
    checkPair(from, to, source, existing);
    if (source.isDirectory() && !options.recursive) {
        throw refuse("EISDIR", from, `${pathText(from)} is a directory (not copied)`);
    }
    const parent = typeof to === "string" ? dirname(to) : parentOf(to);
    if (!existing && parent.length > 0) {
        mkdir(parent, { recursive: true });
    }
    if (source.isSymbolicLink()) {
        copyLink(from, to, existing, options);
    } else if (!source.isDirectory()) {
        copyRegular(from, to, source, existing, options);
    } else {
        // Until it is full, a new folder is open to its owner alone.
        if (!existing) {
            mkdir(to, 0o700);
        }
        for (const { name } of entriesOf(from)) {
            yield* walk(below(from, name), below(to, name), options);
        }
        if (!existing) {
            chmod(to, Number(source.mode) & 0o7777);
        }
    }
}

/** Checks the arguments at once. @param {unknown[]} args */
const startWalk = ([source, destination, options]) =>
    walk(toPath(source, "src"), toPath(destination, "dest"), toCopyOptions(options));

/** @param {unknown[]} args */
function cpSync(...args) {
    const steps = startWalk(args);
    for (let step = steps.next(); !step.done; step = steps.next(step.value)) {
        if (native.classOf(step.value) === "Promise") {
            const message =
                'Expected boolean to be returned from the "filter" function but got an instance of Promise.';
            throw codedError(TypeError, "ERR_INVALID_RETURN_VALUE", message);
        }
    }
}

/** @param {ReturnType<typeof walk>} steps */
async function finishWalk(steps) {
    let step = await later(() => steps.next());
    while (!step.done) {
        step = steps.next(await step.value);
    }
}

/** @param {unknown[]} args */
function cp(...args) {
    const callback = checkFunction(args.pop(), "cb");
    const { nextTick } = require("../loop.js");
    finishWalk(startWalk(args)).then(
        () => nextTick(() => callback(null)),
        (error) => nextTick(() => callback(error)),
    );
}

/** @param {unknown[]} args */
const promiseCp = async (...args) => finishWalk(startWalk(args));

module.exports = { cp, cpSync, promiseCp };
