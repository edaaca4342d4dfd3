// URLSearchParams.
const { encodingOf } = require("../buffer/encodings.js");

const utf8 = encodingOf("utf8");

/** @param {string} text @param {RegExp} unsafe */
const percentEncode = (text, unsafe) =>
    text.replace(unsafe, (found) =>
        encodingOf("hex").decode(utf8.encode(found)).toUpperCase().replace(/../g, "%$&"),
    );

/** @param {string} text */
const encodeField = (text) => percentEncode(text, /[^\w*. -]+/g).replaceAll(" ", "+");

/** @param {string} text */
const decodeField = (text) =>
    text
        .replaceAll("+", " ")
        .replace(/(%[\da-f]{2})+/gi, (run) =>
            utf8.decode(encodingOf("hex").encode(run.replaceAll("%", ""))),
        );

/** @param {string} query @returns {string[][]} */
function parseQuery(query) {
    const fields = query.replace(/^\?/, "").split("&").filter(Boolean);
    return fields
        .map((field) => field.split("="))
        .map(([name, ...value]) => [name, value.join("=")].map(decodeField));
}

class URLSearchParams {
    /** A URL's parameters live in its query, so that neither can fall behind. @type {{ search: string }} */
    #owner = { search: "" };

    /** @param {any} [initial] A query, pairs or an object. */
    constructor(initial = "") {
        if (typeof initial === "object" && initial !== null) {
            this.#store(
                Array.from(initial[Symbol.iterator] ? initial : Object.entries(initial), (pair) =>
                    Array.from(pair, String),
                ),
            );
        } else {
            this.#owner.search = String(initial);
        }
    }

    /** @param {{ search: string }} url */
    static _of(url) {
        const parameters = new URLSearchParams();
        parameters.#owner = url;
        return parameters;
    }

    /** @param {string[][]} pairs */
    #store(pairs) {
        this.#owner.search = pairs.map((pair) => pair.map(encodeField).join("=")).join("&");
    }

    get size() {
        return [...this].length;
    }

    /** @param {unknown} name */
    getAll(name) {
        return [...this].filter(([key]) => key === String(name)).map(([, value]) => value);
    }

    /** @param {unknown} name */
    get(name) {
        return this.getAll(name)[0] ?? null;
    }

    /** @param {unknown} name */
    has(name) {
        return this.get(name) !== null;
    }

    /** @param {unknown} name @param {unknown} value */
    append(name, value) {
        this.#store([...this, [String(name), String(value)]]);
    }

    /** @param {unknown} name */
    delete(name) {
        this.#store([...this].filter(([key]) => key !== String(name)));
    }

    /** @param {unknown} name @param {unknown} value */
    set(name, value) {
        const first = [...this].findIndex(([key]) => key === String(name));
        const others = [...this].filter(([key]) => key !== String(name));
        this.#store(
            others.toSpliced(first < 0 ? others.length : first, 0, [String(name), String(value)]),
        );
    }

    sort() {
        this.#store([...this].sort(([a], [b]) => Number(a > b) - Number(a < b)));
    }

    /** @param {(value: string, name: string, parameters: this) => void} visit */
    forEach(visit) {
        [...this].forEach(([name, value]) => visit(value, name, this));
    }

    keys() {
        return [...this].map(([name]) => name).values();
    }

    values() {
        return [...this].map(([, value]) => value).values();
    }

    entries() {
        return parseQuery(this.#owner.search).values();
    }

    [Symbol.iterator]() {
        return this.entries();
    }

    /** @param {unknown} _ @param {object} options @param {Function} inspect */
    [Symbol.for("nodejs.util.inspect.custom")](_, options, inspect) {
        const pairs = [...this].map((pair) =>
            pair.map((text) => inspect(text, options)).join(" => "),
        );
        return `URLSearchParams {${pairs.length > 0 ? ` ${pairs.join(", ")} ` : ""}}`;
    }

    toString() {
        return new URLSearchParams([...this]).#owner.search;
    }
}

module.exports = { URLSearchParams, percentEncode };
