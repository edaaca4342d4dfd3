// The URL class, on whatwg-url's workings. The package's own class lacks Node's errors.
const { missingArguments } = require("../errors/index.js");
const Address = require("../npm/url.bundle.js");
const { ERR_INVALID_URL } = require("./errors.js");
const { URLSearchParams, finishInterface, toText } = require("./search-params.js");

/** @param {unknown[]} args The input and a base. */
function textsOf(args) {
    if (args.length === 0) {
        throw missingArguments("url");
    }
    return args[1] === undefined ? [toText(args[0])] : [toText(args[0]), toText(args[1])];
}

const PARTS =
    "href origin protocol username password host hostname port pathname search searchParams hash";

class URL {
    /** @type {any} */
    #stored;
    /** @type {InstanceType<typeof URLSearchParams> | undefined} */
    #parameters;

    static {
        for (const name of PARTS.split(" ")) {
            /** @type {ThisType<URL> & Record<string, unknown>} */
            const holder = {
                get [name]() {
                    return name === "searchParams"
                        ? (this.#parameters ??= new URLSearchParams(this.#stored.searchParams))
                        : this.#address[name];
                },
                set [name](/** @type {unknown} */ value) {
                    const text = toText(value);
                    if (name === "href" && !Address.canParse(text)) {
                        throw ERR_INVALID_URL(text);
                    }
                    this.#address[name] = text;
                },
            };
            const isFixed = name === "origin" || name === "searchParams";
            Object.defineProperty(this.prototype, name, {
                ...Object.getOwnPropertyDescriptor(holder, name),
                ...(isFixed && { set: undefined }),
            });
        }
    }

    /** @param {unknown[]} args The input and a base. */
    constructor(...args) {
        const [input, base] = textsOf(args);
        this.#stored = Address.parse(null, input, base);
        if (!this.#stored) {
            // Unlike Node's other errors, this one does not have its code in its heading.
            throw Object.assign(new TypeError("Invalid URL"), ERR_INVALID_URL(input, base));
        }
    }

    /** @param {unknown[]} args @returns {boolean} */
    static canParse(...args) {
        return Address.canParse(...textsOf(args));
    }

    /** @param {unknown[]} args @returns {any} */
    static parse(...args) {
        return URL.canParse(...args) ? new URL(...args) : null;
    }

    get #address() {
        this.#stored.searchParams.updateUrl();
        return this.#stored;
    }

    toString() {
        return this.#address.href;
    }

    toJSON() {
        return this.#address.href;
    }

    /** @param {number} depth @param {object} options @param {Function} inspect */
    [Symbol.for("nodejs.util.inspect.custom")](depth, options, inspect) {
        if (depth < 0) {
            return this;
        }
        const parts = PARTS.split(" ").map((name) => [name, Reflect.get(this, name)]);
        return `${this.constructor.name} ${inspect(Object.fromEntries(parts), options)}`;
    }
}

finishInterface(URL, "URL");
require("../module/lacking.js").complete("URL", URL);

// The type checker cannot see the members that the static block adds.
module.exports = { URL: /** @type {any} */ (URL), URLSearchParams };
