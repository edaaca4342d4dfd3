// util.format.
const { inspect } = require("./inspect.js");

/** Whether a class of the program's own says how it reads as a string. @param {any} value */
function hasOwnToString(value) {
    if (typeof (value[Symbol.toPrimitive] ?? value.toString) !== "function") {
        return false;
    }
    for (let owner = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
        if (Object.hasOwn(owner, "toString") || Object.hasOwn(owner, Symbol.toPrimitive)) {
            const maker = Object.getOwnPropertyDescriptor(owner, "constructor")?.value;
            const isStandard =
                maker && Object.getOwnPropertyDescriptor(globalThis, maker.name)?.value === maker;
            return !isStandard || maker.name === "Buffer" || maker.name === "URL";
        }
    }
    return false;
}

/** @param {any} value @param {(value: any) => number} convert @param {object} options */
function showNumber(value, convert, options) {
    const number =
        typeof value === "bigint" ? value : typeof value === "symbol" ? NaN : convert(value);
    return inspect(number, { ...options, colors: false });
}

/** @type {Record<string, (value: any, options: object) => string>} */
const SPECIFIERS = {
    s(value, options) {
        if (typeof value === "number" || typeof value === "bigint") {
            return showNumber(value, Number, options);
        }
        const isInspected = typeof value === "object" && value !== null && !hasOwnToString(value);
        return isInspected
            ? inspect(value, { ...options, depth: 0, colors: false })
            : String(value);
    },
    d: (value, options) => showNumber(value, Number, options),
    i: (value, options) => showNumber(value, parseInt, options),
    f: (value, options) =>
        showNumber(typeof value === "bigint" ? Number(value) : value, parseFloat, options),
    j(value) {
        try {
            return String(JSON.stringify(value));
        } catch (error) {
            if (error instanceof TypeError && /circular/i.test(error.message)) {
                return "[Circular]";
            }
            throw error;
        }
    },
    o: (value, options) => inspect(value, { ...options, showHidden: true, depth: 4 }),
    O: (value, options) => inspect(value, options),
    c: () => "",
};

/** @param {object} options @param {unknown[]} args */
function formatWithOptions(options, ...args) {
    let next = 0;
    const parts = [];
    if (typeof args[0] === "string" && args.length > 1) {
        next = 1;
        const filled = args[0].replace(/%([sdifjoOc%])/g, (whole, letter) => {
            if (letter === "%") {
                return letter;
            }
            return next < args.length ? SPECIFIERS[letter](args[next++], options) : whole;
        });
        parts.push(filled);
    }
    for (const value of args.slice(next)) {
        parts.push(typeof value === "string" ? value : inspect(value, options));
    }
    return parts.join(" ");
}

/** @param {unknown[]} args */
const format = (...args) => formatWithOptions({}, ...args);

module.exports = { format, formatWithOptions };
