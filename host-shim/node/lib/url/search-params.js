// URLSearchParams.
const { encodingOf } = require("../buffer/encodings.js");
const { checkFunction } = require("../errors/checks.js");
const { codedError, missingArguments } = require("../errors/index.js");

/**
 * A URL shares this with its parameters, and writes its query anew only when it is next read.
 * @typedef {{ pairs: string[][], isChanged: boolean }} Query
 */

/** A lone surrogate becomes U+FFFD. @param {any} value @returns {string} */
const toText = (value) => `${value}`.toWellFormed();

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
function parseQuery(query) {
    const fields = query.split("&").filter(Boolean);
    return fields
        .map((field) => field.split("="))
        .map(([name, ...value]) => [name, value.join("=")].map(decodeField));
}

/** @param {string[][]} pairs */
const serializeQuery = (pairs) =>
    pairs.map(([name, value]) => `${encodeField(name)}=${encodeField(value)}`).join("&");

/** @param {any} pair */
function toPair(pair) {
    const texts = Object(pair) === pair && pair[Symbol.iterator] ? Array.from(pair, toText) : [];
    if (texts.length !== 2) {
        const message = "Each query pair must be an iterable [name, value] tuple";
        throw codedError(TypeError, "ERR_INVALID_TUPLE", message);
    }
    return texts;
}

/** @param {unknown[]} args @param {string[]} names Of those that are required. */
function textsOf(args, ...names) {
    if (args.length < names.length) {
        throw missingArguments(...names);
    }
    const hasValue = names.length > 1 || args[1] !== undefined;
    return hasValue ? [toText(args[0]), toText(args[1])] : [toText(args[0])];
}

/** @param {string[]} wanted A name, and perhaps a value. @returns {(pair: string[]) => boolean} */
const matching = (wanted) => (pair) =>
    pair[0] === wanted[0] && (wanted.length === 1 || pair[1] === wanted[1]);

/** @type {(parameters: URLSearchParams) => Query} */
let queryOf;

class URLSearchParams {
    /** @type {Query} */
    #query = { pairs: [], isChanged: false };

    static {
        queryOf = (parameters) => parameters.#query;
    }

    /** @param {any} [initial] A query, pairs or an object. */
    constructor(initial = "") {
        this.#query.pairs =
            Object(initial) === initial
                ? Array.from(initial[Symbol.iterator] ? initial : Object.entries(initial), toPair)
                : parseQuery(toText(initial).replace(/^\?/, ""));
    }

    /** @param {string[][]} pairs */
    #store(pairs) {
        this.#query.pairs = pairs;
        this.#query.isChanged = true;
    }

    get size() {
        return this.#query.pairs.length;
    }

    /** @param {unknown[]} args */
    append(...args) {
        this.#query.pairs.push(textsOf(args, "name", "value"));
        this.#query.isChanged = true;
    }

    /** @param {unknown[]} args */
    delete(...args) {
        const isMatch = matching(textsOf(args, "name"));
        this.#store(this.#query.pairs.filter((pair) => !isMatch(pair)));
    }

    /** @param {unknown[]} args */
    get(...args) {
        return this.#query.pairs.find(matching(textsOf(args.slice(0, 1), "name")))?.[1] ?? null;
    }

    /** @param {unknown[]} args */
    getAll(...args) {
        const isMatch = matching(textsOf(args.slice(0, 1), "name"));
        return this.#query.pairs.filter(isMatch).map(([, value]) => value);
    }

    /** @param {unknown[]} args */
    has(...args) {
        return this.#query.pairs.some(matching(textsOf(args, "name")));
    }

    /** @param {unknown[]} args */
    set(...args) {
        const pair = textsOf(args, "name", "value");
        const first = this.#query.pairs.findIndex(([name]) => name === pair[0]);
        const others =
            first < 0 ? this.#query.pairs : this.#query.pairs.filter(([name]) => name !== pair[0]);
        others.splice(first < 0 ? others.length : first, 0, pair);
        this.#store(others);
    }

    sort() {
        this.#store(this.#query.pairs.sort(([a], [b]) => Number(a > b) - Number(a < b)));
    }

    /** @param {Function} visit @param {unknown} [receiver] */
    forEach(visit, receiver) {
        checkFunction(visit, "callback");
        for (const [name, value] of this) {
            visit.call(receiver, value, name, this);
        }
    }

    *entries() {
        for (let i = 0; i < this.#query.pairs.length; i++) {
            yield this.#query.pairs[i].slice();
        }
    }

    *keys() {
        for (const [name] of this) {
            yield name;
        }
    }

    *values() {
        for (const [, value] of this) {
            yield value;
        }
    }

    [Symbol.iterator]() {
        return this.entries();
    }

    get [Symbol.toStringTag]() {
        return "URLSearchParams";
    }

    /** @param {unknown} _ @param {object} options @param {Function} inspect */
    [Symbol.for("nodejs.util.inspect.custom")](_, options, inspect) {
        const pairs = [...this].map((pair) =>
            pair.map((text) => inspect(text, options)).join(" => "),
        );
        return `URLSearchParams {${pairs.length > 0 ? ` ${pairs.join(", ")} ` : ""}}`;
    }

    toString() {
        return serializeQuery(this.#query.pairs);
    }
}

module.exports = { URLSearchParams, parseQuery, queryOf, serializeQuery, toText };
