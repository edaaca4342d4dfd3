// The streams of a terminal.
const os = require("qjs:os");
const { defineValue } = require("../lazy.js");
const native = require("../native.js");
const cursor = require("../readline/cursor.js");
const { Input, Output } = require("../stream/descriptors.js");

const TCGETS = 0x5401;
const TCSETS = 0x5402;

class ReadStream extends Input {
    isTTY = true;
    isRaw = false;
    /** Room for the kernel's `struct termios`. */
    #settings = new Uint8Array(64);

    /** @param {unknown} isRaw */
    setRawMode(isRaw) {
        if (isRaw && !this.isRaw) {
            native.system.ioctl(this.fd, TCGETS, this.#settings);
            os.ttySetRaw(this.fd);
        } else if (!isRaw && this.isRaw) {
            native.system.ioctl(this.fd, TCSETS, this.#settings);
        }
        this.isRaw = Boolean(isRaw);
        return this;
    }
}

class WriteStream extends Output {
    isTTY = true;

    /** @param {number} descriptor */
    constructor(descriptor) {
        super(descriptor);
        [this.columns, this.rows] = os.ttyGetWinSize(descriptor) ?? [];
    }

    getWindowSize() {
        return [this.columns, this.rows];
    }

    /** @param {NodeJS.ProcessEnv} [env] */
    getColorDepth(env) {
        return require("./colors.js").getColorDepth(env);
    }

    /** @param {any} [count] It may be left out. @param {NodeJS.ProcessEnv} [env] @returns {boolean} */
    hasColors(count, env) {
        return typeof count === "number"
            ? count <= 2 ** this.getColorDepth(env)
            : this.hasColors(16, count);
    }
}

for (const [name, move] of Object.entries(cursor)) {
    /** @this {unknown} @param {unknown[]} args */
    const method = function (...args) {
        return Reflect.apply(move, null, [this, ...args]);
    };
    defineValue(WriteStream.prototype, name, method);
}

module.exports = { ReadStream, WriteStream };
