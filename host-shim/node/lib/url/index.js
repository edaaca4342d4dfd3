// The url module.
const { checkObject, checkString } = require("../errors/checks.js");
const { invalidType, invalidValue, missingArguments } = require("../errors/index.js");
const { defineEachLazily } = require("../lazy.js");
const path = require("../path/index.js");
const { fileURLToPath, pathToHref } = require("./file-url.js");
const hostNames = require("./host-names.js");
const { URL, URLSearchParams } = require("./whatwg.js");

const legacy = () => require("./legacy.js");

/** @param {string} file */
function windowsHref(file) {
    const [, host, rest] = /^\\\\(?:\?\\UNC\\)?([^\\?]*)(\\.*)?$/s.exec(file) ?? [];
    if (host !== undefined && (!host || !rest)) {
        throw invalidValue(
            "path",
            file,
            host ? "Missing UNC resource path" : "Empty UNC servername",
        );
    }
    const local = rest ?? `/${path.win32.resolve(file.replace(/^\\\\\?\\/, ""))}`;
    return pathToHref(local.replaceAll("\\", "/")).replace("//", `//${host ?? ""}`);
}

/** @param {unknown} given @param {{ windows?: boolean }} [options] */
function pathToFileURL(given, options) {
    const file = checkString(given, "path");
    const href = options?.windows ? windowsHref(file) : pathToHref(path.resolve(file));
    const isFolder = file.endsWith("/") || (options?.windows && file.endsWith("\\"));
    return new URL(isFolder && !href.endsWith("/") ? `${href}/` : href);
}

/** @param {unknown[]} args */
function domainToASCII(...args) {
    if (args.length === 0) {
        throw missingArguments("domain");
    }
    return URL.parse(`ws://${args[0]}`)?.hostname ?? "";
}

/** @param {InstanceType<typeof URL>} url @param {unknown} options */
function formatWhatwg(url, options) {
    const wanted = checkObject(options || {}, "options");
    const copy = new URL(url.href);
    const partsOf = { auth: ["username", "password"], fragment: ["hash"], search: ["search"] };
    for (const [option, parts] of Object.entries(partsOf)) {
        if (!(wanted[option] ?? true)) {
            parts.forEach((part) => Reflect.set(copy, part, ""));
        }
    }
    const { href, hostname } = copy;
    if (!wanted.unicode || !hostname) {
        return href;
    }
    const start = href.indexOf(copy.username || copy.password ? "@" : "//");
    return (
        href.slice(0, start) +
        href.slice(start).replace(hostname, () => hostNames.toUnicode(hostname))
    );
}

/** @param {unknown} url @param {unknown} [options] @returns {string} */
function format(url, options) {
    if (url instanceof URL) {
        return formatWhatwg(url, options);
    }
    if (typeof url !== "string" && (typeof url !== "object" || url === null)) {
        throw invalidType("urlObject", "one of type object or string", url);
    }
    return legacy().Url.prototype.format.call(typeof url === "string" ? legacy().parse(url) : url);
}

/** @param {unknown} given */
function urlToHttpOptions(given) {
    const url = checkObject(given, "url");
    const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
    const auth = () => `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
    return {
        __proto__: null,
        ...url,
        protocol,
        hostname: hostname?.startsWith("[") ? hostname.slice(1, -1) : hostname,
        hash,
        search,
        pathname,
        path: `${pathname || ""}${search || ""}`,
        href,
        ...(port !== "" && { port: Number(port) }),
        ...((username || password) && { auth: auth() }),
    };
}

module.exports = {
    URL,
    URLSearchParams,
    domainToASCII,
    domainToUnicode: (/** @type {unknown[]} */ ...args) =>
        hostNames.toUnicode(domainToASCII(...args)),
    fileURLToPath,
    format,
    pathToFileURL,
    urlToHttpOptions,
};
const LEGACY_NAMES = ["Url", "parse", "resolve", "resolveObject"];
defineEachLazily(module.exports, LEGACY_NAMES, (name) => Reflect.get(legacy(), name), true);
