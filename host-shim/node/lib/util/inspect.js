// util.inspect: walks a value, and keeps track of depth and cycles. inspect-kinds.js says what to
// show of each kind of object, and inspect-layout.js breaks the result into lines.
const { constructorNameOf, describeObject, labelOf } = require("./inspect-kinds.js");
const { layOut } = require("./inspect-layout.js");
const native = require("../native.js");
const { colorize, colors } = require("./terminal-text.js");

const custom = Symbol.for("nodejs.util.inspect.custom");

/** Past this, objects are only named. Objects that share others could take exponential time. */
const LARGEST_OUTPUT = 2 ** 28;

const defaultOptions = {
    showHidden: false,
    depth: 2,
    colors: false,
    customInspect: true,
    maxArrayLength: 100,
    maxStringLength: 10000,
    breakLength: 80,
    compact: /** @type {number | boolean} */ (3),
    sorted: /** @type {boolean | ((a: string, b: string) => number)} */ (false),
    getters: false,
    numericSeparator: false,
};

/** @type {Record<string, string>} */
const styles = {
    special: "cyan",
    number: "yellow",
    bigint: "yellow",
    boolean: "yellow",
    undefined: "grey",
    null: "bold",
    string: "green",
    symbol: "green",
    date: "magenta",
    regexp: "red",
    module: "underline",
};

/** @type {Record<string, string>} */
const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\" };

/** @param {string} text */
function escapeText(text) {
    return text.replace(/[\p{Cc}\p{Cs}\\]/gu, (character) => {
        const hex = character.charCodeAt(0).toString(16);
        return (
            ESCAPES[character] ??
            (hex.length > 2 ? `\\u${hex}` : `\\x${hex.toUpperCase().padStart(2, "0")}`)
        );
    });
}

/** Uses the first kind of quote that the text lacks. @param {string} text */
function quote(text) {
    const marks = text.includes("${") ? ["'", '"'] : ["'", '"', "`"];
    const mark = marks.find((each) => !text.includes(each));
    return mark ? mark + escapeText(text) + mark : `'${escapeText(text).replaceAll("'", "\\'")}'`;
}

/** @param {string} digits */
function separateThousands(digits) {
    const [whole, fraction] = digits.split(".");
    const grouped = whole.replace(/\B(?=(\d{3})+$)/g, "_");
    return fraction === undefined
        ? grouped
        : `${grouped}.${fraction.replace(/(\d{3})(?=\d)/g, "$1_")}`;
}

class Inspector {
    /** The objects being shown, outermost first. @type {object[]} */
    ancestors = [];
    /** The number of each object that something inside it refers to. @type {Map<object, number>} */
    cycles = new Map();
    indentation = 0;
    /** The level of the object that was opened last, which tells how deep an entry went. */
    lastLevel = 0;
    /** The characters made so far, counting those of an inner object again in each outer one. */
    size = 0;

    /** @param {typeof defaultOptions} options */
    constructor(options) {
        this.options = options;
        options.depth ??= Infinity;
        options.maxArrayLength ??= Infinity;
        options.maxStringLength ??= Infinity;
    }

    /** @param {string} text @param {string} kind */
    style(text, kind) {
        return this.options.colors && styles[kind] ? colorize(text, styles[kind]) : text;
    }

    /** @param {string} whole */
    showString(whole) {
        const { maxStringLength, breakLength, compact } = this.options;
        const text = whole.slice(0, maxStringLength);
        const cut = whole.length - text.length;
        const isLong =
            compact !== true &&
            text.length > 16 &&
            text.length > breakLength - this.indentation - 4;
        const lines = (isLong ? text.split(/(?<=\n)/) : [text]).map((line) =>
            this.style(quote(line), "string"),
        );
        const trailer = cut > 0 ? `... ${cut} more character${cut > 1 ? "s" : ""}` : "";
        return lines.join(` +\n${" ".repeat(this.indentation + 2)}`) + trailer;
    }

    /** @param {unknown} value */
    showPrimitive(value) {
        if (typeof value === "string") {
            return this.showString(value);
        }
        let text = Object.is(value, -0) ? "-0" : String(value);
        if (this.options.numericSeparator && /^-?[\d.]+$/.test(text)) {
            text = separateThousands(text);
        }
        return this.style(
            typeof value === "bigint" ? `${text}n` : text,
            value === null ? "null" : typeof value,
        );
    }

    /** @param {any} value @param {number} level @returns {string} */
    show(value, level) {
        if (value === null || (typeof value !== "object" && typeof value !== "function")) {
            return this.showPrimitive(value);
        }
        // Looking through a proxy keeps its traps from running.
        const receiver = value;
        while (native.classOf(value) === "Proxy") {
            value = native.proxyTarget(value);
        }
        const method = this.options.customInspect && value[custom];
        if (
            typeof method === "function" &&
            method !== inspect &&
            value.constructor?.prototype !== value
        ) {
            const depth = this.options.depth - level;
            const options = { ...this.options, depth, stylize: this.style.bind(this) };
            const result = method.call(receiver, depth, options, inspect);
            if (result !== receiver) {
                const margin = `\n${" ".repeat(this.indentation)}`;
                return typeof result === "string"
                    ? result.replaceAll("\n", margin)
                    : this.show(result, level);
            }
        }
        if (!this.ancestors.includes(value)) {
            return this.showObject(value, level);
        }
        this.cycles.set(value, this.cycles.get(value) ?? this.cycles.size + 1);
        return this.style(`[Circular *${this.cycles.get(value)}]`, "special");
    }

    /** @param {unknown} value @param {number} level @param {number} extra */
    showIndented(value, level, extra = 2) {
        this.indentation += extra;
        const text = this.show(value, level);
        this.indentation -= extra;
        return text;
    }

    /** @param {any} owner @param {PropertyKey} key @param {number} level @param {number} [indent] */
    showPropertyValue(owner, key, level, indent) {
        const { value, get, set } = describeProperty(owner, key);
        if (!get && !set) {
            return this.showIndented(value, level, indent);
        }
        const label = [get && "Getter", set && "Setter"].filter(Boolean).join("/");
        if (!get || !this.options.getters) {
            return this.style(`[${label}]`, "special");
        }
        try {
            const current = get.call(owner);
            const shown = this.showIndented(current, level);
            return typeof current === "object" && current
                ? `[${label}] ${shown}`
                : `[${label}: ${shown}]`;
        } catch (/** @type {any} */ error) {
            return `[${label}: <Inspection threw (${error.message})>]`;
        }
    }

    /** @param {object} owner @param {string | symbol} key @param {number} level */
    showProperty(owner, key, level) {
        let name;
        if (typeof key === "symbol") {
            name = `[${this.style(escapeText(String(key)), "symbol")}]`;
        } else if (key === "__proto__") {
            name = "['__proto__']";
        } else if (!describeProperty(owner, key).enumerable) {
            name = `[${escapeText(key)}]`;
        } else {
            name = /^[a-zA-Z_]\w*$/.test(key) ? key : this.style(quote(key), "string");
        }
        const isPacked = this.options.compact === true && !Array.isArray(owner);
        const text = this.showPropertyValue(owner, key, level, isPacked ? 3 : 2);
        const wraps = isPacked && text.length > this.options.breakLength;
        return `${name}:${wraps ? `\n${" ".repeat(this.indentation + 3)}` : " "}${text}`;
    }

    /** @param {any} value @param {number} level */
    showObject(value, level) {
        const shape = describeObject(this, value);
        if (shape.keys.length === 0 && !shape.showItems) {
            return shape.base || `${shape.open}${shape.close}`;
        }
        if (level > this.options.depth || this.size > LARGEST_OUTPUT) {
            const fallback = Array.isArray(value) ? "Array" : "Object";
            const label = labelOf(value, fallback);
            return this.style(constructorNameOf(value) === null ? label : `[${label}]`, "special");
        }

        this.ancestors.push(value);
        this.lastLevel = level;
        let entries = shape.showItems?.(level + 1) ?? [];
        const properties = shape.keys.map((key) => this.showProperty(value, key, level + 1));
        this.ancestors.pop();

        const { sorted } = this.options;
        const order = typeof sorted === "function" ? sorted : undefined;
        entries = entries.concat(sorted ? properties.sort(order) : properties);
        if (sorted && !shape.isList) {
            entries.sort(order);
        }
        if (this.cycles.has(value)) {
            const mark = this.style(`<ref *${this.cycles.get(value)}>`, "special");
            shape.base = shape.base ? `${mark} ${shape.base}` : mark;
        }
        const text = layOut(this, value, shape, entries, level);
        this.size += text.length;
        return text;
    }
}

/** Inherited keys are shown too, for errors and buffers. @param {any} owner @param {PropertyKey} key */
function describeProperty(owner, key) {
    return Object.getOwnPropertyDescriptor(owner, key) ?? { value: owner[key], enumerable: true };
}

/**
 * @param {unknown} value
 * @param {any} [options] Or, in the old form, whether to show hidden properties.
 * @param {number | null} [depth]
 * @param {boolean} [useColors]
 * @returns {string}
 */
function inspect(value, options, depth, useColors) {
    const settings = {
        ...inspect.defaultOptions,
        ...(typeof options === "boolean" ? { showHidden: options } : options),
        ...(depth !== undefined && { depth }),
        ...(useColors !== undefined && { colors: useColors }),
    };
    return new Inspector(settings).show(value, 0);
}
inspect.custom = custom;
inspect.defaultOptions = defaultOptions;
inspect.colors = colors;
inspect.styles = styles;

module.exports = { Inspector, inspect };
