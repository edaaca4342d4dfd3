// Moves a terminal's cursor, and clears around it.

/** @param {any} stream @param {string} text @param {unknown} callback */
function send(stream, text, callback) {
    if (stream && text) {
        return stream.write(text, callback);
    }
    if (typeof callback === "function") {
        process.nextTick(callback, null);
    }
    return true;
}

/** @param {number} distance @param {string} forward @param {string} back */
const step = (distance, forward, back) =>
    distance ? `\x1b[${Math.abs(distance)}${distance > 0 ? forward : back}` : "";

module.exports = {
    /** @param {unknown} stream @param {number} side -1 for left of the cursor, 1 for right, 0 for both. @param {unknown} [callback] */
    clearLine: (stream, side, callback) =>
        send(stream, `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`, callback),
    /** @param {unknown} stream @param {unknown} [callback] */
    clearScreenDown: (stream, callback) => send(stream, "\x1b[0J", callback),
    /** @param {unknown} stream @param {number} x @param {unknown} [y] @param {unknown} [callback] */
    cursorTo: (stream, x, y, callback) =>
        typeof y === "number"
            ? send(stream, `\x1b[${y + 1};${x + 1}H`, callback)
            : send(stream, typeof x === "number" ? `\x1b[${x + 1}G` : "", callback ?? y),
    /** @param {unknown} stream @param {number} right @param {number} down @param {unknown} [callback] */
    moveCursor: (stream, right, down, callback) =>
        send(stream, step(right, "C", "D") + step(down, "B", "A"), callback),
};
