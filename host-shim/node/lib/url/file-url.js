// Converts between paths and file: URLs. Loading a module does not need the URL parser.

/** @param {string} code @param {string} message */
const fail = (code, message) => require("../errors/index.js").codedError(TypeError, code, message);

/** @param {any} path An absolute one. */
const pathToHref = (path) =>
    `file://${encodeURI(path.toWellFormed()).replaceAll("?", "%3F").replaceAll("#", "%23").replaceAll("~", "%7E")}`;

/** A URL of another implementation counts too, but not the result of url.parse. @param {any} value */
const isUrl = (value) =>
    Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

/** A URL that parsing would leave as it is: no host, query, dot segment or unusual character. */
const PLAIN = /^file:\/\/((?:\/(?!\.\.?(?:\/|$))[\w.@+-]*)+)$/;

/** @param {{ hostname: string, pathname: string }} url */
function windowsPathOf({ hostname, pathname }) {
    if (/%2f|%5c/i.test(pathname)) {
        throw fail(
            "ERR_INVALID_FILE_URL_PATH",
            "File URL path must not include encoded \\ or / characters",
        );
    }
    const path = decodeURIComponent(pathname.replaceAll("/", "\\"));
    if (hostname) {
        return `\\\\${require("./host-names.js").toUnicode(hostname)}${path}`;
    }
    if (!/^\\[a-z]:/i.test(path)) {
        throw fail("ERR_INVALID_FILE_URL_PATH", "File URL path must be absolute");
    }
    return path.slice(1);
}

/** @param {any} given A string or a URL. @param {{ windows?: boolean }} [options] @returns {string} */
function fileURLToPath(given, options) {
    if (typeof given !== "string" && !isUrl(given)) {
        throw require("../errors/index.js").invalidType(
            "path",
            "of type string or an instance of URL",
            given,
        );
    }
    if (typeof given === "string" && !options?.windows && PLAIN.test(given)) {
        return given.slice("file://".length);
    }
    const url = typeof given === "string" ? new (require("./whatwg.js").URL)(given) : given;
    if (url.protocol !== "file:") {
        throw fail("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
    }
    if (options?.windows) {
        return windowsPathOf(url);
    }
    if (url.hostname) {
        throw fail(
            "ERR_INVALID_FILE_URL_HOST",
            'File URL host must be "localhost" or empty on linux',
        );
    }
    if (/%2f/i.test(url.pathname)) {
        throw fail(
            "ERR_INVALID_FILE_URL_PATH",
            "File URL path must not include encoded / characters",
        );
    }
    return decodeURIComponent(url.pathname);
}

module.exports = { fileURLToPath, isUrl, pathToHref };
