// Colours, and the room that text takes in a terminal.

/** The codes that turn each style on and off. @type {Record<string, [number, number]>} */
const colors = {
    reset: [0, 0],
    bold: [1, 22],
    dim: [2, 22],
    italic: [3, 23],
    underline: [4, 24],
    blink: [5, 25],
    inverse: [7, 27],
    hidden: [8, 28],
    strikethrough: [9, 29],
    doubleunderline: [21, 24],
    framed: [51, 54],
    overlined: [53, 55],
    bgGray: [100, 49],
    bgGrey: [100, 49],
    gray: [90, 39],
    grey: [90, 39],
};
["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"].forEach((name, index) => {
    const background = `bg${name[0].toUpperCase()}${name.slice(1)}`;
    colors[name] = [30 + index, 39];
    colors[`${name}Bright`] = [90 + index, 39];
    colors[background] = [40 + index, 49];
    colors[`${background}Bright`] = [100 + index, 49];
});

/** @param {string} text @param {string} name */
const colorize = (text, name) => `\x1b[${colors[name][0]}m${text}\x1b[${colors[name][1]}m`;

// eslint-disable-next-line no-control-regex -- Escape sequences are made of them.
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\].*?(?:\x07|\x1b\\|\x9c))/g;

/** @param {string} text */
const stripEscapes = (text) => text.replace(ESCAPE_SEQUENCE, "");

/** @param {string} text */
function displayWidth(text) {
    if (/^[ -~]*$/.test(text)) {
        return text.length;
    }
    const visible = stripEscapes(text)
        .normalize()
        .replace(/[\p{Cc}\p{Cf}\p{Me}\p{Mn}]/gu, "");
    const wide =
        /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/gu;
    return [...visible].length + (visible.match(wide)?.length ?? 0);
}

module.exports = { colorize, colors, displayWidth, stripEscapes };
