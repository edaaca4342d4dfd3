// fs.Stats and fs.Dirent.
const { constants } = require("./arguments.js");

/** In the order of native.stat. */
const FIELDS =
    "dev mode nlink uid gid rdev blksize ino size blocks atimeMs mtimeMs ctimeMs birthtimeMs".split(
        " ",
    );

class FileKind {
    #kind;

    /** @param {number} mode */
    constructor(mode) {
        this.#kind = mode & constants.S_IFMT;
    }

    isFile() {
        return this.#kind === constants.S_IFREG;
    }

    isDirectory() {
        return this.#kind === constants.S_IFDIR;
    }

    isSymbolicLink() {
        return this.#kind === constants.S_IFLNK;
    }

    isBlockDevice() {
        return this.#kind === constants.S_IFBLK;
    }

    isCharacterDevice() {
        return this.#kind === constants.S_IFCHR;
    }

    isFIFO() {
        return this.#kind === constants.S_IFIFO;
    }

    isSocket() {
        return this.#kind === constants.S_IFSOCK;
    }
}

class Stats extends FileKind {
    /** @param {number[]} values @param {boolean} asBigInts */
    constructor(values, asBigInts) {
        super(values[FIELDS.indexOf("mode")]);
        FIELDS.forEach((name, i) =>
            Reflect.set(this, name, asBigInts ? BigInt(Math.trunc(values[i])) : values[i]),
        );
        const [atime, mtime, ctime, birthtime] = values
            .slice(-4)
            .map((ms) => new Date(Math.round(ms)));
        Object.assign(this, { atime, mtime, ctime, birthtime });
    }
}

class Dirent extends FileKind {
    /** @param {string} name @param {string} folder @param {number} mode */
    constructor(name, folder, mode) {
        super(mode);
        this.name = name;
        this.parentPath = folder;
        this.path = folder;
    }
}

module.exports = { Dirent, Stats };
