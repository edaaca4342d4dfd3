// URLSearchParams, on whatwg-url's list of pairs. The package's own class lacks Node's errors, and
// copies the whole list at each step of a loop.
const { checkFunction } = require("../errors/checks.js");
const { codedError, missingArguments } = require("../errors/index.js");
const { defineValue } = require("../lazy.js");

const custom = Symbol.for("nodejs.util.inspect.custom");

/** The package writes a URL's whole query at every change. This waits until the URL is next used. */
class Pairs extends require("../npm/search-params.bundle.js") {
    #isChanged = false;

    _updateSteps() {
        this.#isChanged = true;
    }

    /** The package's takes quadratic time. @param {string} name @param {string} [value] */
    delete(name, value) {
        this._list = this._list.filter(
            (/** @type {string[]} */ pair) => pair[0] !== name || pair[1] !== (value ?? pair[1]),
        );
        this._updateSteps();
    }

    /** So does this, if the name is repeated. @param {string} name @param {string} value */
    set(name, value) {
        const first = this._list.findIndex((/** @type {string[]} */ pair) => pair[0] === name);
        if (first >= 0) {
            this.delete(name);
        }
        this._list.splice(first >= 0 ? first : this.size, 0, [name, value]);
        this._updateSteps();
    }

    updateUrl() {
        if (this.#isChanged) {
            this.#isChanged = false;
            super._updateSteps();
        }
    }
}

/** The package's URL calls this to make its list. @param {unknown[]} args */
const createImpl = (...args) => Reflect.construct(Pairs, args);

/** A lone surrogate becomes U+FFFD. @param {any} value @returns {string} */
function toText(value) {
    if (typeof value === "symbol") {
        throw new TypeError("Cannot convert a Symbol value to a string");
    }
    return `${value}`.toWellFormed();
}

/** @param {any} pair */
function toPair(pair) {
    const isIterable = Object(pair) === pair && typeof pair[Symbol.iterator] === "function";
    const texts = isIterable ? Array.from(pair, toText) : [];
    if (texts.length !== 2) {
        const message = "Each query pair must be an iterable [name, value] tuple";
        throw codedError(TypeError, "ERR_INVALID_TUPLE", message);
    }
    return texts;
}

/** @param {any} source Pairs, or an object whose properties are the pairs. */
function toPairs(source) {
    const iterate = source[Symbol.iterator];
    if (iterate === undefined || iterate === null) {
        return Reflect.ownKeys(source)
            .filter((key) => Object.prototype.propertyIsEnumerable.call(source, key))
            .map((key) => [toText(key), toText(source[key])]);
    }
    if (typeof iterate !== "function") {
        throw codedError(TypeError, "ERR_ARG_NOT_ITERABLE", "Query pairs must be iterable");
    }
    return Array.from(source, toPair);
}

/** @param {string} type */
const invalidThis = (type) =>
    codedError(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${type}`);

/** Gives a class the tag and the enumerable members of a web interface. @param {Function} Type @param {string} tag */
function finishInterface({ prototype }, tag) {
    for (const name of Object.getOwnPropertyNames(prototype)) {
        Object.defineProperty(prototype, name, { enumerable: name !== "constructor" });
    }
    Object.defineProperty(prototype, Symbol.toStringTag, { value: tag, configurable: true });
}

/** @param {string[]} items @param {boolean} isTooLong */
const showItems = (items, isTooLong) =>
    isTooLong ? `{\n  ${items.join(",\n  ")} }` : `{ ${items.join(", ")} }`;

/** It sees the changes that are made to the list meanwhile. */
class PairIterator {
    #pairs;
    #pick;
    #index = 0;

    /** @param {any} pairs @param {(pair: string[]) => unknown} pick */
    constructor(pairs, pick) {
        this.#pairs = pairs;
        this.#pick = pick;
    }

    next() {
        if (!(#pairs in Object(this))) {
            throw invalidThis("URLSearchParamsIterator");
        }
        const done = this.#index >= this.#pairs.size;
        return { value: done ? undefined : this.#pick(this.#pairs._list[this.#index++]), done };
    }

    /** @param {number} depth @param {any} options @param {Function} inspect */
    [custom](depth, options, inspect) {
        if (depth < 0) {
            return options.stylize("[Object]", "special");
        }
        /** @type {unknown[]} */
        const left = this.#pairs._list.slice(this.#index).map(this.#pick);
        const items = left.map((item) => inspect(item, options));
        const isTooLong = inspect(left, options).includes("\n");
        return `URLSearchParams Iterator ${showItems(items, isTooLong)}`;
    }
}

const iteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
Object.setPrototypeOf(PairIterator.prototype, iteratorPrototype);
finishInterface(PairIterator, "URLSearchParams Iterator");

/** The arguments that each method requires. @type {Record<string, string[]>} */
const METHODS = {
    append: ["name", "value"],
    delete: ["name"],
    get: ["name"],
    getAll: ["name"],
    has: ["name"],
    set: ["name", "value"],
    sort: [],
    toString: [],
};

class URLSearchParams {
    /** @type {any} */
    #pairs;

    /** @param {any} receiver */
    static #pairsOf(receiver) {
        if (!(#pairs in Object(receiver))) {
            throw invalidThis("URLSearchParams");
        }
        return receiver.#pairs;
    }

    static {
        for (const [name, required] of Object.entries(METHODS)) {
            const { [name]: method } = {
                /** @param {unknown[]} args */
                [name](...args) {
                    const pairs = URLSearchParams.#pairsOf(this);
                    if (args.length < required.length) {
                        throw missingArguments(...required);
                    }
                    const takesValue = required.length === 1 && args[1] !== undefined;
                    const count = takesValue ? 2 : required.length;
                    return pairs[name](...args.slice(0, count).map(toText));
                },
            };
            Object.defineProperty(method, "length", { value: required.length });
            defineValue(this.prototype, name, method);
        }
        defineValue(this.prototype, Symbol.iterator, this.prototype.entries);
    }

    /** @param {any} [initial] A query, pairs or an object. A URL passes its own list. */
    constructor(initial = "") {
        if (initial instanceof Pairs) {
            this.#pairs = initial;
        } else {
            const source = Object(initial) === initial ? toPairs(initial) : toText(initial ?? "");
            this.#pairs = createImpl(null, [source], {});
        }
    }

    get size() {
        return URLSearchParams.#pairsOf(this).size;
    }

    /** @param {Function} visit @param {unknown} [receiver] */
    forEach(visit, receiver = undefined) {
        const pairs = URLSearchParams.#pairsOf(this);
        checkFunction(visit, "callback");
        for (let i = 0; i < pairs.size; i++) {
            const [name, value] = pairs._list[i];
            visit.call(receiver, value, name, this);
        }
    }

    entries() {
        return new PairIterator(URLSearchParams.#pairsOf(this), (pair) => [pair[0], pair[1]]);
    }

    keys() {
        return new PairIterator(URLSearchParams.#pairsOf(this), (pair) => pair[0]);
    }

    values() {
        return new PairIterator(URLSearchParams.#pairsOf(this), (pair) => pair[1]);
    }

    /** @param {number} depth @param {any} options @param {Function} inspect */
    [custom](depth, options, inspect) {
        /** @type {string[][]} */
        const list = URLSearchParams.#pairsOf(this)._list;
        if (depth < 0) {
            return options.stylize("[Object]", "special");
        }
        const items = list.map((pair) => pair.map((text) => inspect(text, options)).join(" => "));
        const { stripEscapes } = require("../util/terminal-text.js");
        const isTooLong = stripEscapes(items.join(", ")).length > options.breakLength;
        return `${this.constructor.name} ${items.length > 0 ? showItems(items, isTooLong) : "{}"}`;
    }
}

finishInterface(URLSearchParams, "URLSearchParams");

module.exports = { URLSearchParams, createImpl, finishInterface, toText };
