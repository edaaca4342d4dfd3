// The URL class, on whatwg-url's parser. The package's own class writes the whole query at every
// change of a parameter, and lacks Node's errors.
const { codedError, missingArguments } = require("../errors/index.js");
const parser = require("../npm/url-parser.bundle.js");
const {
    URLSearchParams,
    parseQuery,
    queryOf,
    serializeQuery,
    toText,
} = require("./search-params.js");

/** @param {unknown} input @param {unknown} [base] @returns {any} The standard's URL record, or null. */
function parse(input, base) {
    const baseURL = base === undefined ? undefined : parser.basicURLParse(toText(base));
    return baseURL === null ? null : parser.basicURLParse(toText(input), { baseURL });
}

/** @param {unknown} input @param {unknown} [base] */
function parseOrThrow(input, base) {
    const record = parse(input, base);
    if (!record) {
        const details = { input: `${input}`, ...(base !== undefined && { base: `${base}` }) };
        throw Object.assign(codedError(TypeError, "ERR_INVALID_URL", "Invalid URL"), details);
    }
    return record;
}

/** @param {unknown[]} args */
function checkGiven(args) {
    if (args.length === 0) {
        throw missingArguments("url");
    }
    return /** @type {[unknown, unknown]} */ (args);
}

const SHOWN =
    "href origin protocol username password host hostname port pathname search searchParams hash";

class URL {
    #stored;
    /** @type {InstanceType<typeof URLSearchParams> | undefined} */
    #parameters;

    /** @param {unknown[]} args The input and a base. */
    constructor(...args) {
        this.#stored = parseOrThrow(...checkGiven(args));
    }

    /** @param {unknown[]} args */
    static canParse(...args) {
        return parse(...checkGiven(args)) !== null;
    }

    /** @param {unknown[]} args */
    static parse(...args) {
        return URL.canParse(...args) ? new URL(...args) : null;
    }

    get #record() {
        const query = this.#parameters && queryOf(this.#parameters);
        if (query?.isChanged) {
            this.#stored.query = serializeQuery(query.pairs) || null;
            query.isChanged = false;
        }
        return this.#stored;
    }

    /** @param {unknown} text @param {string} stateOverride Where the parser starts. */
    #parsePart(text, stateOverride) {
        parser.basicURLParse(toText(text), { url: this.#record, stateOverride });
    }

    #updateParameters() {
        if (this.#parameters) {
            const pairs = parseQuery(this.#stored.query ?? "");
            Object.assign(queryOf(this.#parameters), { pairs, isChanged: false });
        }
    }

    get href() {
        return parser.serializeURL(this.#record);
    }

    set href(text) {
        this.#stored = parseOrThrow(text);
        this.#updateParameters();
    }

    get origin() {
        return parser.serializeURLOrigin(this.#stored);
    }

    get protocol() {
        return `${this.#stored.scheme}:`;
    }

    set protocol(text) {
        this.#parsePart(`${text}:`, "scheme start");
    }

    get username() {
        return this.#stored.username;
    }

    set username(text) {
        if (!parser.cannotHaveAUsernamePasswordPort(this.#stored)) {
            parser.setTheUsername(this.#stored, toText(text));
        }
    }

    get password() {
        return this.#stored.password;
    }

    set password(text) {
        if (!parser.cannotHaveAUsernamePasswordPort(this.#stored)) {
            parser.setThePassword(this.#stored, toText(text));
        }
    }

    get host() {
        return this.port ? `${this.hostname}:${this.port}` : this.hostname;
    }

    set host(text) {
        if (!parser.hasAnOpaquePath(this.#stored)) {
            this.#parsePart(text, "host");
        }
    }

    get hostname() {
        return this.#stored.host === null ? "" : parser.serializeHost(this.#stored.host);
    }

    set hostname(text) {
        if (!parser.hasAnOpaquePath(this.#stored)) {
            this.#parsePart(text, "hostname");
        }
    }

    get port() {
        return `${this.#stored.port ?? ""}`;
    }

    set port(text) {
        if (`${text}` === "") {
            this.#stored.port = null;
        } else if (!parser.cannotHaveAUsernamePasswordPort(this.#stored)) {
            this.#parsePart(text, "port");
        }
    }

    get pathname() {
        return parser.serializePath(this.#stored);
    }

    set pathname(text) {
        const path = toText(text);
        if (!parser.hasAnOpaquePath(this.#stored)) {
            this.#stored.path = [];
            this.#parsePart(path, "path start");
        }
    }

    get search() {
        return this.#record.query ? `?${this.#stored.query}` : "";
    }

    set search(text) {
        const query = toText(text);
        this.#record.query = query ? "" : null;
        if (query) {
            this.#parsePart(query.replace(/^\?/, ""), "query");
        }
        this.#updateParameters();
    }

    get searchParams() {
        if (!this.#parameters) {
            this.#parameters = new URLSearchParams();
            this.#updateParameters();
        }
        return this.#parameters;
    }

    get hash() {
        return this.#stored.fragment ? `#${this.#stored.fragment}` : "";
    }

    set hash(text) {
        const fragment = toText(text);
        this.#stored.fragment = fragment ? "" : null;
        if (fragment) {
            this.#parsePart(fragment.replace(/^#/, ""), "fragment");
        }
    }

    toString() {
        return this.href;
    }

    toJSON() {
        return this.href;
    }

    /** @param {unknown} _ @param {object} options @param {Function} inspect */
    [Symbol.for("nodejs.util.inspect.custom")](_, options, inspect) {
        const parts = SHOWN.split(" ").map((name) => [name, Reflect.get(this, name)]);
        return `${this.constructor.name} ${inspect(Object.fromEntries(parts), options)}`;
    }
}

Object.defineProperty(URL.prototype, Symbol.toStringTag, { value: "URL", configurable: true });
for (const name of SHOWN.split(" ")) {
    Object.defineProperty(URL.prototype, name, { enumerable: true });
}

require("../module/lacking.js").complete("URL", URL);

module.exports = { URL, URLSearchParams };
