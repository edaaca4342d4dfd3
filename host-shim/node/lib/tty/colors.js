// Decides how many colours to use.

/** In bits. @param {NodeJS.ProcessEnv} env */
function getColorDepth(env = process.env) {
    if (env.FORCE_COLOR !== undefined) {
        return { "": 4, true: 4, 1: 4, 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 1;
    }
    if (env.NO_COLOR || env.NODE_DISABLE_COLORS || env.TERM === "dumb") {
        return 1;
    }
    if (env.COLORTERM === "truecolor" || env.COLORTERM === "24bit") {
        return 24;
    }
    return env.TERM?.includes("256") ? 8 : 4;
}

/** @param {any} stream */
const showsColors = (stream) =>
    process.env.FORCE_COLOR === undefined
        ? Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? 4) > 1
        : getColorDepth() > 1;

module.exports = { getColorDepth, showsColors };
