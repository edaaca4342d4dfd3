// util.parseEnv: reads the text of a .env file.
const { checkString } = require("../errors/checks.js");

/** A name, then a value in quotes, which may span lines, or a bare one up to a comment. */
const SETTING = /^[ \t]*(?:export[ \t]+)?([^\s#=]+)[ \t]*=[ \t]*(?:(["'`])([^]*?)\2|([^#\n]*))/gm;

/** @param {unknown} content */
function parseEnv(content) {
    const text = checkString(content, "content").replace(/^\ufeff|\r/g, "");
    const settings = [...text.matchAll(SETTING)].map(([, name, quote, quoted, bare]) => [
        name,
        quote === '"' ? quoted.replaceAll("\\n", "\n") : (quoted ?? bare.trim()),
    ]);
    return Object.fromEntries(settings);
}

module.exports = parseEnv;
