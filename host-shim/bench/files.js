// Reads and writes the files that the user names.
const os = require("qjs:os");
const std = require("qjs:std");
const { usageFailure } = require("./failure.js");

/** @param {string} path @param {string} mode @param {string} verb */
function open(path, mode, verb) {
    const error = { errno: 0 };
    const file = std.open(path, mode, error);
    if (!file) {
        throw usageFailure(`cannot ${verb} '${path}': ${std.strerror(error.errno)}`);
    }
    return file;
}

/** @param {string} path */
function readText(path) {
    open(path, "r", "read").close();
    if ((os.stat(path)[0].mode & os.S_IFMT) === os.S_IFDIR) {
        throw usageFailure(`cannot read '${path}': it is a folder`);
    }
    return std.loadFile(path) ?? "";
}

/** One character for each byte, so that output that is not UTF-8 compares exactly. @param {string} path */
function readBytes(path) {
    const bytes = std.loadFile(path, { binary: true }) ?? new Uint8Array();
    let text = "";
    for (let start = 0; start < bytes.length; start += 8192) {
        text += String.fromCharCode(...bytes.subarray(start, start + 8192));
    }
    return text;
}

/** @param {string} path @param {string} text */
function writeText(path, text) {
    const file = open(path, "w", "write");
    file.puts(text);
    const failed = file.error();
    if (file.close() !== 0 || failed) {
        throw usageFailure(`cannot write all of '${path}'`);
    }
}

/** Fails now, not after minutes of measuring, and leaves the file as it was. @param {string} path */
function checkWritable(path) {
    const existed = os.stat(path)[1] === 0;
    open(path, "a", "write").close();
    if (!existed) {
        os.remove(path);
    }
}

/** @template T @param {(folder: string) => T} work */
function withScratchFolder(work) {
    const parent = std.getenv("TMPDIR") || "/tmp";
    const [folder, errno] = os.mkdtemp(`${parent}/reheat-bench-XXXXXX`);
    if (errno) {
        throw usageFailure(`cannot make a folder in '${parent}': ${std.strerror(Math.abs(errno))}`);
    }
    try {
        return work(folder);
    } finally {
        for (const name of os.readdir(folder)[0].filter((entry) => !entry.startsWith("."))) {
            os.remove(`${folder}/${name}`);
        }
        os.remove(folder);
    }
}

module.exports = { checkWritable, readBytes, readText, withScratchFolder, writeText };
