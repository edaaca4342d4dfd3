// Reads and writes a query for whatwg-url. Its own way, byte by byte, takes five times as long.
const { encodingOf } = require("../buffer/encodings.js");

/** @param {string} text */
const encodeField = (text) =>
    encodeURIComponent(text)
        .replace(/[!'()~]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
        .replaceAll("%20", "+");

/** @param {string} run Of escapes. */
const decodeBytes = (run) =>
    encodingOf("utf8").decode(encodingOf("hex").encode(run.replaceAll("%", "")));

/** @param {string} text */
const decodeField = (text) => text.replaceAll("+", " ").replace(/(%[\da-f]{2})+/gi, decodeBytes);

/** @param {string} query Without its question mark. */
function parseUrlencodedString(query) {
    const fields = query.split("&").filter(Boolean);
    return fields
        .map((field) => field.split("="))
        .map(([name, ...value]) => [name, value.join("=")].map(decodeField));
}

/** @param {string[][]} pairs */
const serializeUrlencoded = (pairs) =>
    pairs.map(([name, value]) => `${encodeField(name)}=${encodeField(value)}`).join("&");

module.exports = { parseUrlencodedString, serializeUrlencoded };
