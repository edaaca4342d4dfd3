// The room that text takes in a terminal.

const ESCAPE_SEQUENCE =
    // eslint-disable-next-line no-control-regex -- Escape sequences are made of them.
    /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b(?:\].*?(?:\x07|\x1b\\|\x9c)|[()]\w)/g;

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

module.exports = { displayWidth, stripEscapes };
