// The url module, with a URL class for file: and web addresses. Hosts are only put in lower case.
const { codedError } = require("../errors/index.js");
const { fileURLToPath, pathToHref } = require("./file-url.js");
const path = require("../path/index.js");
const { URLSearchParams, percentEncode } = require("./search-params.js");

/** The schemes that always have a host and a path, with their default ports. */
const SPECIAL = new Map([
    ["file:", ""],
    ["ftp:", "21"],
    ["http:", "80"],
    ["https:", "443"],
    ["ws:", "80"],
    ["wss:", "443"],
]);
/** The pattern of RFC 3986, appendix B. */
const PARTS = /^([a-z][a-z\d+.-]*:)?(?:\/\/([^/?#]*))?([^?#]*)(\?[^#]*)?(#.*)?$/is;
const AUTHORITY = /^(?:([^:]*)(?::(.*))?@)?(\[[\da-f:.]+\]|[^\s:<>[\]^|]*)(?::(\d*))?$/i;

/** @param {string} pathname An absolute one. */
function removeDots(pathname) {
    const segments = pathname.split("/").slice(1);
    const kept = [];
    for (const [index, segment] of segments.entries()) {
        if (segment === "..") {
            kept.pop();
        }
        if (segment !== "." && segment !== "..") {
            kept.push(segment);
        } else if (index === segments.length - 1) {
            kept.push("");
        }
    }
    return `/${kept.join("/")}`;
}

/** @param {string} mark @param {unknown} text @param {RegExp} unsafe */
function marked(mark, text, unsafe) {
    const body = String(text).slice(Number(String(text).startsWith(mark)));
    return body && mark + percentEncode(body, unsafe);
}

class URL {
    protocol = "";
    username = "";
    password = "";
    hostname = "";
    #port = "";
    #pathname = "";
    #search = "";
    #hash = "";
    #hasAuthority = false;

    /** @param {unknown} input @param {unknown} [base] */
    constructor(input, base) {
        this.#parse(String(input), base === undefined ? null : new URL(base));
    }

    /** @param {string} input @param {URL | null} base */
    #parse(input, base) {
        const invalid = () =>
            Object.assign(codedError(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input });
        let [, protocol, authority, pathname, search, hash] = /** @type {string[]} */ (
            PARTS.exec(input.trim())
        );
        if (!protocol && base && authority === undefined) {
            authority = /** @type {string[]} */ (PARTS.exec(base.href))[2];
            search ??= pathname ? "" : base.search;
            const folder = base.pathname.slice(0, base.pathname.lastIndexOf("/") + 1);
            pathname = pathname.startsWith("/")
                ? pathname
                : pathname
                  ? folder + pathname
                  : base.pathname;
        }
        this.protocol = protocol?.toLowerCase() ?? base?.protocol;
        const parts = AUTHORITY.exec(authority ?? "");
        if (
            !this.protocol ||
            !parts ||
            Number(parts[4]) > 65535 ||
            (SPECIAL.get(this.protocol) && !parts[3])
        ) {
            throw invalid();
        }
        this.#hasAuthority = authority !== undefined || SPECIAL.has(this.protocol);
        this.username = parts[1] ?? "";
        this.password = parts[2] ?? "";
        this.hostname = parts[3].toLowerCase();
        Object.assign(this, {
            port: parts[4] ?? "",
            pathname,
            search: search ?? "",
            hash: hash ?? "",
        });
    }

    get port() {
        return this.#port;
    }

    set port(port) {
        this.#port = String(port) === SPECIAL.get(this.protocol) ? "" : String(port);
    }

    get pathname() {
        return this.#pathname;
    }

    set pathname(text) {
        const encoded = percentEncode(text, /[^!-~]+|["#<>?`{}]/g);
        const isHierarchical = SPECIAL.has(this.protocol) || encoded.startsWith("/");
        this.#pathname = isHierarchical ? removeDots(encoded.replace(/^\/?/, "/")) : text;
    }

    get search() {
        return this.#search;
    }

    set search(text) {
        this.#search = marked("?", text, /[^!-~]+|["#'<>]/g);
    }

    get hash() {
        return this.#hash;
    }

    set hash(text) {
        this.#hash = marked("#", text, /[^!-~]+|["<>`]/g);
    }

    get searchParams() {
        return URLSearchParams._of(this);
    }

    get host() {
        return this.port ? `${this.hostname}:${this.port}` : this.hostname;
    }

    get origin() {
        return SPECIAL.get(this.protocol) ? `${this.protocol}//${this.host}` : "null";
    }

    get href() {
        const credentials = this.username + (this.password && `:${this.password}`);
        const authority = this.#hasAuthority
            ? `//${credentials && `${credentials}@`}${this.host}`
            : "";
        return this.protocol + authority + this.pathname + this.search + this.hash;
    }

    set href(text) {
        this.#parse(String(text), null);
    }

    get [Symbol.toStringTag]() {
        return "URL";
    }

    toString() {
        return this.href;
    }

    toJSON() {
        return this.href;
    }

    /** @param {unknown} _ @param {object} options @param {Function} inspect */
    [Symbol.for("nodejs.util.inspect.custom")](_, options, inspect) {
        const {
            href,
            origin,
            protocol,
            username,
            password,
            host,
            hostname,
            port,
            pathname,
            search,
            hash,
        } = this;
        return `URL ${inspect({ href, origin, protocol, username, password, host, hostname, port, pathname, search, hash }, options)}`;
    }

    /** @param {unknown} input @param {unknown} [base] */
    static canParse(input, base) {
        try {
            return Boolean(new URL(input, base));
        } catch {
            return false;
        }
    }
}

/** @param {string} file */
const pathToFileURL = (file) =>
    new URL(pathToHref(path.join(path.resolve(file), file.endsWith("/") ? "/" : "")));

module.exports = { URL, URLSearchParams, fileURLToPath, pathToFileURL };
