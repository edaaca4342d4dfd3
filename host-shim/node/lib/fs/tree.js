// The synchronous operations on folders and links. index.js derives the other forms.
const { checkBoolean, checkInteger, checkObject } = require("../errors/checks.js");
const { checkCall, codedError, pathText, refusal } = require("../errors/index.js");
const native = require("../native.js");
const { normalize, resolve } = require("../path/index.js");
const { childPath, concatPaths, encodeName, toMode, toOptions, toPath } = require("./arguments.js");
const { constants, errnos, linux } = require("./constants.js");
const metadata = require("./metadata.js");
const { makeDirent } = require("./stats.js");

/** @typedef {import("../native.js").Path} Path */

const { lstat, stat } = metadata;
const { system } = native;
const SLASH = "/".charCodeAt(0);

/** S_IFMT bits, or 0 if it is gone. @param {Path} path @param {boolean} follows */
function kindOf(path, follows) {
    const status = native.stat(path, follows);
    return typeof status === "number" ? 0 : status[1] & constants.S_IFMT;
}

/** @param {Path} folder @returns {{ name: Path, kind: number }[]} */
function entriesOf(folder, syscall = "scandir") {
    const list = /** @type {any[]} */ (checkCall(native.readdir(folder), syscall, folder));
    const entries = [];
    for (let i = 0; i < list.length; i += 2) {
        const name = list[i];
        entries.push({ name, kind: list[i + 1] || kindOf(childPath(folder, name), false) });
    }
    return entries;
}

/** @param {Path} root @param {Record<string, any>} options @param {string} syscall @returns {any[]} */
function listFolder(root, { withFileTypes, recursive, encoding }, syscall) {
    const found = [];
    /** @type {Path[]} */
    const pending = [""];
    for (const relative of pending) {
        const joined = relative ? childPath(root, relative) : root;
        const folder = relative && typeof joined === "string" ? normalize(joined) : joined;
        for (const { name, kind } of entriesOf(folder, syscall)) {
            const path = relative ? childPath(relative, name) : name;
            const parent = typeof root === "string" ? pathText(folder) : folder;
            found.push(
                withFileTypes
                    ? makeDirent(encodeName(name, encoding), kind, parent)
                    : encodeName(path, encoding),
            );
            // Node follows links here, unless it was asked for the kinds.
            const follows = recursive && !withFileTypes && kind === constants.S_IFLNK;
            const target = follows ? kindOf(childPath(folder, name), true) : kind;
            if (recursive && target === constants.S_IFDIR) {
                pending.push(path);
            }
        }
    }
    return found;
}

/** @param {unknown} file @param {unknown} [options] */
function readdir(file, options) {
    const settings = toOptions(options);
    checkBoolean(settings.recursive ?? false, "options.recursive");
    return listFolder(toPath(file), settings, "scandir");
}

/** @param {unknown} file @param {unknown} [options] */
function opendir(file, options) {
    const path = toPath(file);
    const { bufferSize = 1, encoding, recursive } = toOptions(options);
    checkInteger(bufferSize, "options.bufferSize", 1, 2 ** 32 - 1);
    const entries = listFolder(path, { withFileTypes: true, encoding, recursive }, "opendir");
    return new (require("./dir.js").Dir)(entries, path);
}

/** Everything before the last slash, or nothing. @param {Path} path */
function parentOf(path) {
    const end = typeof path === "string" ? path.lastIndexOf("/") : path.lastIndexOf(SLASH);
    return path.slice(0, Math.max(end, 0));
}

/** Returns the first folder that it made. @param {Path} path @param {number} mode @param {Path} whole @returns {Path | undefined} */
function makeWithParents(path, mode, whole) {
    let status = system.mkdir(path, mode);
    let first;
    if (status === -errnos.ENOENT && parentOf(path).length > 0) {
        first = makeWithParents(parentOf(path), mode, whole);
        status = system.mkdir(path, mode);
    }
    if (status === -errnos.EEXIST && stat(path).isDirectory()) {
        return first;
    }
    checkCall(status, "mkdir", whole);
    return first ?? path;
}

/** @param {unknown} file @param {any} [options] An object, or only a mode. */
function mkdir(file, options) {
    const path = toPath(file);
    const isMode = typeof options === "number" || typeof options === "string";
    const { mode = 0o777, recursive = false } = isMode ? { mode: options } : (options ?? {});
    if (!checkBoolean(recursive, "options.recursive")) {
        return void checkCall(system.mkdir(path, toMode(mode ?? 0o777)), "mkdir", path);
    }
    const first = makeWithParents(path, toMode(mode ?? 0o777), path);
    return first && pathText(first);
}

/** @param {unknown} prefix @param {unknown} [options] */
function mkdtemp(prefix, options) {
    const { encoding } = toOptions(options);
    const template = concatPaths(toPath(prefix, "prefix"), "XXXXXX");
    const made = checkCall(native.mkdtemp(template), "mkdtemp", template);
    return encodeName(/** @type {Path} */ (made), encoding);
}

/** @param {unknown} file */
function unlink(file) {
    const path = toPath(file);
    checkCall(system.unlink(path, 0), "unlink", path);
}

/** Removes links, never what they point to. What is already gone is no error. @param {Path} path @param {number} kind */
function removeTree(path, kind) {
    const isFolder = kind === constants.S_IFDIR;
    for (const entry of isFolder ? entriesOf(path) : []) {
        removeTree(childPath(path, entry.name), entry.kind);
    }
    const status = system.unlink(path, isFolder ? linux.AT_REMOVEDIR : 0);
    checkCall(status === -errnos.ENOENT ? 0 : status, isFolder ? "rmdir" : "unlink", path);
}

/** As in Node, a switch given as undefined is refused: a guess here could delete too much. @param {unknown} options */
function toRemovalOptions(options = {}) {
    const all = { recursive: false, force: false, ...checkObject(options, "options") };
    checkBoolean(all.recursive, "options.recursive");
    checkBoolean(all.force, "options.force");
    for (const name of ["maxRetries", "retryDelay"]) {
        checkInteger(Reflect.get(all, name) ?? 0, `options.${name}`, 0, 2 ** 31 - 1);
    }
    return all;
}

/** @param {unknown} file @param {unknown} [options] */
function rmdir(file, options) {
    const path = toPath(file);
    const { recursive } = toRemovalOptions(options);
    if (recursive) {
        const message =
            "In future versions of Node.js, fs.rmdir(path, { recursive: true }) will be removed. " +
            "Use fs.rm(path, { recursive: true }) instead";
        require("../process/warnings.js").deprecateOnce(message, "DEP0147");
    }
    if (recursive && lstat(path).isDirectory()) {
        removeTree(path, constants.S_IFDIR);
    } else {
        checkCall(system.unlink(path, linux.AT_REMOVEDIR), "rmdir", path);
    }
}

/** @param {unknown} file @param {unknown} [options] */
function rm(file, options) {
    const path = toPath(file);
    const { force, recursive } = toRemovalOptions(options);
    const status = lstat(path, { throwIfNoEntry: !force });
    if (status?.isDirectory() && !recursive) {
        const details = { message: "is a directory", path: pathText(path), syscall: "rm" };
        throw refusal("ERR_FS_EISDIR", "Path is a directory", { ...details, errno: errnos.EISDIR });
    }
    if (status) {
        removeTree(path, status.mode & constants.S_IFMT);
    }
}

/** @param {string} syscall @param {string[]} names Of the two arguments. */
const onTwoPaths =
    (syscall, ...names) =>
    (/** @type {unknown} */ first, /** @type {unknown} */ second) => {
        const [from, to] = [toPath(first, names[0]), toPath(second, names[1])];
        checkCall(system[syscall](from, to), syscall, from, to);
    };

/** @param {unknown} target @param {unknown} path @param {unknown} [type] It matters only on Windows. */
function symlink(target, path, type) {
    if (typeof type === "string" && !["dir", "file", "junction"].includes(type)) {
        const message = `Symlink type must be one of "dir", "file", or "junction". Received "${type}"`;
        throw codedError(Error, "ERR_FS_INVALID_SYMLINK_TYPE", message);
    }
    onTwoPaths("symlink", "target", "path")(target, path);
}

/** @param {unknown} file @param {unknown} [options] */
function readlink(file, options) {
    const { encoding } = toOptions(options);
    const path = toPath(file);
    const target = checkCall(native.readlink(path), "readlink", path);
    return encodeName(/** @type {Path} */ (target), encoding);
}

/** @param {unknown} file @param {unknown} [options] */
function nativeRealpath(file, options) {
    const { encoding } = toOptions(options);
    const path = toPath(file);
    const real = checkCall(native.realpath(path), "realpath", path);
    return encodeName(/** @type {Path} */ (real), encoding);
}

/** Unlike the system's, it applies ".." before it follows links. @param {unknown} file @param {unknown} [options] */
function realpath(file, options) {
    const { encoding } = toOptions(options);
    const given = toPath(file);
    const path = typeof given === "string" ? resolve(given) : given;
    const real = native.realpath(path);
    // A pipe, such as /dev/stdin may be, exists and has no path.
    if (real === -errnos.ENOENT && kindOf(path, true) !== 0) {
        return encodeName(path, encoding);
    }
    return encodeName(/** @type {Path} */ (checkCall(real, "lstat", path)), encoding);
}

const operations = {
    link: onTwoPaths("link", "existingPath", "newPath"),
    mkdir,
    mkdtemp,
    opendir,
    readdir,
    readlink,
    realpath,
    rename: onTwoPaths("rename", "oldPath", "newPath"),
    rm,
    rmdir,
    symlink,
    unlink,
};

module.exports = { entriesOf, nativeRealpath, operations, parentOf };
