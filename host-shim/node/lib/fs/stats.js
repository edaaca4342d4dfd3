// fs.Stats and fs.Dirent.
const { defineValue } = require("../lazy.js");
const { constants } = require("./constants.js");

/** The S_IFMT bits that each method looks for. */
const KINDS = {
    isDirectory: constants.S_IFDIR,
    isFile: constants.S_IFREG,
    isBlockDevice: constants.S_IFBLK,
    isCharacterDevice: constants.S_IFCHR,
    isSymbolicLink: constants.S_IFLNK,
    isFIFO: constants.S_IFIFO,
    isSocket: constants.S_IFSOCK,
};
const TIMES = ["atime", "mtime", "ctime", "birthtime"];
/** Where the times start in the result of native.stat. */
const FIRST_TIME = 10;

/** @param {any} stats @param {any[]} values In the order of native.stat. */
function setCounts(stats, values) {
    stats.dev = values[0];
    stats.mode = values[1];
    stats.nlink = values[2];
    stats.uid = values[3];
    stats.gid = values[4];
    stats.rdev = values[5];
    stats.blksize = values[6];
    stats.ino = values[7];
    stats.size = values[8];
    stats.blocks = values[9];
}

/** @type {any} */
const Stats = /** @this {any} */ function Stats(/** @type {number[]} */ ...values) {
    setCounts(this, values);
    [this.atimeMs, this.mtimeMs, this.ctimeMs, this.birthtimeMs] = values.slice(FIRST_TIME);
    this.atime = new Date(Math.round(this.atimeMs));
    this.mtime = new Date(Math.round(this.mtimeMs));
    this.ctime = new Date(Math.round(this.ctimeMs));
    this.birthtime = new Date(Math.round(this.birthtimeMs));
};

/** @type {any} */
const BigIntStats = /** @this {any} */ function BigIntStats(/** @type {bigint[]} */ ...values) {
    setCounts(this, values);
    TIMES.forEach((name, i) => (this[`${name}Ms`] = values[FIRST_TIME + i] / 1_000_000n));
    TIMES.forEach((name, i) => (this[`${name}Ns`] = values[FIRST_TIME + i]));
    TIMES.forEach((name) => (this[name] = new Date(Number(this[`${name}Ms`]))));
};

/** By UV_DIRENT number. */
const DIRENT_KINDS = [
    0,
    constants.S_IFREG,
    constants.S_IFDIR,
    constants.S_IFLNK,
    constants.S_IFIFO,
    constants.S_IFSOCK,
    constants.S_IFCHR,
    constants.S_IFBLK,
];
const direntType = Symbol("type");

class Dirent {
    /** @param {unknown} name @param {number} type A UV_DIRENT number. @param {unknown} folder */
    constructor(name, type, folder) {
        this.name = name;
        this.parentPath = folder;
        this.path = folder;
        this[direntType] = type;
    }
}

for (const [name, kind] of Object.entries(KINDS)) {
    /** @this {{ mode: number | bigint }} */
    Stats.prototype[name] = BigIntStats.prototype[name] = function () {
        return (Number(this.mode) & constants.S_IFMT) === kind;
    };
    /** @this {any} */
    const isOfKind = function () {
        return DIRENT_KINDS[this[direntType]] === kind;
    };
    defineValue(Dirent.prototype, name, isOfKind);
}

/** @param {any[]} values @param {boolean} asBigInts */
const makeStats = (values, asBigInts) => new (asBigInts ? BigIntStats : Stats)(...values);

/** @param {unknown} name @param {number} kind S_IFMT bits. @param {unknown} folder */
const makeDirent = (name, kind, folder) => new Dirent(name, DIRENT_KINDS.indexOf(kind), folder);

module.exports = { Dirent, Stats, makeDirent, makeStats };
