// process.stdin, process.stdout and process.stderr.
const os = require("qjs:os");
const loop = require("../loop.js");
const native = require("../native.js");
const { Writable } = require("../stream/writable.js");

const CHUNK_SIZE = 65536;

function openInput() {
    const { Buffer } = require("../buffer/index.js");
    const { Readable } = require("../stream/readable.js");
    const scratch = new Uint8Array(CHUNK_SIZE);
    const readChunk = () => {
        const count = native.read(0, scratch, -1);
        if (count < 0) {
            stream.destroy(require("../errors/index.js").systemError(count, "read"));
        } else {
            stream.push(count > 0 ? Buffer.from(scratch.subarray(0, count)) : null);
        }
    };
    const stream = new Readable({
        demand: (isWanted) => loop.watch(0, isWanted ? readChunk : null),
        close() {},
    });
    return Object.assign(stream, { fd: 0 }, os.isatty(0) && { isTTY: true });
}

class Terminal extends Writable {
    isTTY = true;

    get columns() {
        return os.ttyGetWinSize(Number(this.fd))?.[0];
    }

    get rows() {
        return os.ttyGetWinSize(Number(this.fd))?.[1];
    }

    getColorDepth() {
        const { getenv } = require("qjs:std");
        return getenv("NO_COLOR") || getenv("NODE_DISABLE_COLORS") || getenv("TERM") === "dumb"
            ? 1
            : 4;
    }

    hasColors(count = 16) {
        return count <= 2 ** this.getColorDepth();
    }

    /** @param {number} direction -1 for left of the cursor, 1 for right, 0 for both. */
    clearLine(direction = 0) {
        return this.write(`\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`);
    }

    /** @param {number} x @param {number} [y] */
    cursorTo(x, y) {
        return this.write(typeof y === "number" ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`);
    }
}

/** @param {number} descriptor */
function openOutput(descriptor) {
    const stream = os.isatty(descriptor) ? new Terminal(descriptor) : new Writable(descriptor);
    return Object.assign(stream, { _isStdio: true });
}

module.exports = { openInput, openOutput };
