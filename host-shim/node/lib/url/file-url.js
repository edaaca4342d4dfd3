// Converts between paths and file: URLs.

/** @param {string} path An absolute one. */
const pathToHref = (path) =>
    `file://${encodeURI(path).replaceAll("?", "%3F").replaceAll("#", "%23")}`;

/** @param {unknown} url A string or a URL. */
function fileURLToPath(url) {
    const href = String(url);
    const [, host = "", pathname] = /^file:(?:\/\/([^/]*))?([^?#]*)/i.exec(href) ?? [];
    /** @param {string} code @param {string} message */
    const fail = (code, message) => require("../errors/index.js").codedError(TypeError, code, message);
    if (pathname === undefined) {
        throw /^[a-z][\w+.-]*:/i.test(href)
            ? fail("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file")
            : fail("ERR_INVALID_URL", "Invalid URL");
    }
    if (host !== "" && host !== "localhost") {
        throw fail(
            "ERR_INVALID_FILE_URL_HOST",
            'File URL host must be "localhost" or empty on linux',
        );
    }
    if (/%2f/i.test(pathname)) {
        throw fail(
            "ERR_INVALID_FILE_URL_PATH",
            "File URL path must not include encoded / characters",
        );
    }
    return decodeURIComponent(pathname);
}

module.exports = { fileURLToPath, pathToHref };
