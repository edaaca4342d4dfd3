// The synchronous operations on folders, links and metadata. index.js derives the other forms.
const os = require("qjs:os");
const { checkCall, codedError, systemError } = require("../errors/index.js");
const { constants, toDescriptor, toMode, toOptions, toPath } = require("./arguments.js");
const { copyFile } = require("./files.js");
const { Dirent, Stats } = require("./stats.js");
const native = require("../native.js");
const { dirname, join, resolve } = require("../path/index.js");

const ENOENT = 2;
const EEXIST = 17;
const ENOTDIR = 20;

/** Unwraps the [value, errno] of qjs:os. @template T @param {[T, number]} result @param {string} syscall @param {string} path */
function unwrap([value, errno], syscall, path) {
    if (errno) {
        throw systemError(errno, syscall, path);
    }
    return value;
}

/** @param {string | number} file @param {string} syscall @param {any} options @returns {any} */
function statusOf(file, syscall, options) {
    const values = native.stat(file, syscall !== "lstat");
    if (typeof values !== "number") {
        return new Stats(values, Boolean(options?.bigint));
    }
    if (options?.throwIfNoEntry === false && (values === -ENOENT || values === -ENOTDIR)) {
        return undefined;
    }
    throw systemError(values, syscall, typeof file === "string" ? file : undefined);
}

/** @param {unknown} path @param {unknown} [options] */
const stat = (path, options) => statusOf(toPath(path), "stat", options);

/** @param {unknown} path @param {unknown} [options] */
const lstat = (path, options) => statusOf(toPath(path), "lstat", options);

/** @param {unknown} descriptor @param {unknown} [options] */
const fstat = (descriptor, options) => statusOf(toDescriptor(descriptor), "fstat", options);

/** @param {unknown} file @param {unknown} [options] @returns {any[]} */
function readdir(file, options) {
    const root = toPath(file);
    const { withFileTypes, recursive, encoding } = toOptions(options);
    const found = [];
    const pending = [""];
    for (const relative of pending) {
        const folder = relative ? join(root, relative) : root;
        const names = unwrap(os.readdir(folder), "scandir", folder).filter(
            (name) => name !== "." && name !== "..",
        );
        for (const name of names.sort()) {
            const status = withFileTypes || recursive ? native.stat(`${folder}/${name}`, false) : 0;
            const entry = new Dirent(name, folder, typeof status === "number" ? 0 : status[1]);
            const path = relative ? `${relative}/${name}` : name;
            const listed = encoding === "buffer" ? require("../buffer/index.js").Buffer.from(path) : path;
            found.push(withFileTypes ? entry : listed);
            if (recursive && entry.isDirectory()) {
                pending.push(path);
            }
        }
    }
    return found;
}

/** Returns the first folder that it made. @param {string} path @param {number} mode @returns {string | undefined} */
function makeWithParents(path, mode) {
    let status = os.mkdir(path, mode);
    let first;
    if (status === -ENOENT && path && dirname(path) !== path) {
        first = makeWithParents(dirname(path), mode);
        status = os.mkdir(path, mode);
    }
    if (status === -EEXIST && stat(path).isDirectory()) {
        return first;
    }
    checkCall(status, "mkdir", path);
    return first ?? path;
}

/** @param {unknown} file @param {any} [options] An object, or only a mode. */
function mkdir(file, options) {
    const path = toPath(file);
    const { mode = 0o777, recursive = false } =
        typeof options === "object" ? (options ?? {}) : { mode: options };
    return recursive
        ? makeWithParents(path, toMode(mode))
        : void checkCall(os.mkdir(path, toMode(mode)), "mkdir", path);
}

/** @param {unknown} prefix */
function mkdtemp(prefix) {
    const template = `${toPath(prefix, "prefix")}XXXXXX`;
    return unwrap(os.mkdtemp(template), "mkdtemp", template);
}

/** @param {unknown} path */
function unlink(path) {
    checkCall(native.unlink(toPath(path)), "unlink", toPath(path));
}

/** @param {unknown} file @param {{ recursive?: boolean }} [options] */
function rmdir(file, options) {
    const path = toPath(file);
    if (options?.recursive && lstat(path).isDirectory()) {
        readdir(path).forEach((name) => rm(`${path}/${name}`, { recursive: true, force: true }));
    }
    checkCall(native.rmdir(path), "rmdir", path);
}

/** Removes a link, never what it points to. @param {unknown} file @param {{ recursive?: boolean, force?: boolean }} [options] */
function rm(file, options) {
    const path = toPath(file);
    const status = lstat(path, { throwIfNoEntry: !options?.force });
    if (!status?.isDirectory()) {
        return status && unlink(path);
    }
    if (!options?.recursive) {
        const message = `Path is a directory: rm returned EISDIR (is a directory) ${path}`;
        throw Object.assign(codedError(Error, "ERR_FS_EISDIR", message), {
            name: "SystemError",
            path,
        });
    }
    return rmdir(path, options);
}

/** @param {string} syscall @param {(from: string, to: string) => number} call */
const onTwoPaths =
    (syscall, call) => (/** @type {unknown} */ first, /** @type {unknown} */ second) => {
        const [from, to] = [toPath(first), toPath(second)];
        checkCall(call(from, to), syscall, from, to);
    };
const symlink = onTwoPaths("symlink", os.symlink);

/** @param {unknown} path */
const readlink = (path) => unwrap(os.readlink(toPath(path)), "readlink", toPath(path));

/** @param {unknown} path */
const realpath = (path) => unwrap(os.realpath(toPath(path) || "."), "lstat", resolve(toPath(path)));

/** @param {unknown} path @param {number} mode */
function access(path, mode = constants.F_OK) {
    checkCall(native.access(toPath(path), mode), "access", toPath(path));
}

/** @param {unknown} path @param {unknown} mode */
function chmod(path, mode) {
    checkCall(native.chmod(toPath(path), toMode(mode)), "chmod", toPath(path));
}

/** @param {unknown} path @param {unknown} accessed A Date, or seconds. @param {unknown} modified */
function utimes(path, accessed, modified) {
    /** @param {unknown} time */
    const toMs = (time) => Math.round(Number(time) * (time instanceof Date ? 1 : 1000));
    checkCall(os.utimes(toPath(path), toMs(accessed), toMs(modified)), "utime", toPath(path));
}

/**
 * @param {unknown} source
 * @param {unknown} destination
 * @param {{ recursive?: boolean, force?: boolean, errorOnExist?: boolean, dereference?: boolean, filter?: Function }} options
 */
function cp(source, destination, options = {}) {
    const [from, to] = [toPath(source, "src"), toPath(destination, "dest")];
    if (options.filter && !options.filter(from, to)) {
        return;
    }
    const status = options.dereference ? stat(from) : lstat(from);
    if (`${resolve(to)}/`.startsWith(`${resolve(from)}/`)) {
        throw codedError(Error, "ERR_FS_CP_EINVAL", `Cannot copy ${from} into itself, to ${to}`);
    }
    if (status.isDirectory()) {
        if (!options.recursive) {
            throw codedError(Error, "ERR_FS_EISDIR", `Path is a directory: ${from} (not copied)`);
        }
        mkdir(to, { recursive: true });
        readdir(from).forEach((name) => cp(join(from, name), join(to, name), options));
        return;
    }
    if (options.force === false && lstat(to, { throwIfNoEntry: false })) {
        if (options.errorOnExist) {
            throw codedError(Error, "ERR_FS_CP_EEXIST", `Target already exists: ${to}`);
        }
        return;
    }
    mkdir(dirname(to), { recursive: true });
    if (status.isSymbolicLink()) {
        rm(to, { force: true });
        symlink(resolve(dirname(from), readlink(from)), to);
    } else {
        copyFile(from, to);
    }
}

module.exports = {
    access,
    chmod,
    cp,
    fstat,
    lstat,
    mkdir,
    mkdtemp,
    readdir,
    readlink,
    realpath,
    rm,
    rmdir,
    stat,
    symlink,
    unlink,
    utimes,
    link: onTwoPaths("link", native.link),
    rename: onTwoPaths("rename", os.rename),
};
