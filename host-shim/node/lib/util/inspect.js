// util.inspect and util.format. Most programs that import them never show an object, so the
// inspector behind them loads on first need.

/** @type {any} */
let loaded;
const inspector = () => (loaded ??= require("./inspector.js"));

/** @param {unknown} value @param {any} [options] @param {unknown[]} legacy A depth and colours. @returns {string} */
function inspect(value, options, ...legacy) {
    return inspector().inspect(value, options, ...legacy);
}

inspect.custom = Symbol.for("nodejs.util.inspect.custom");
for (const name of ["defaultOptions", "colors", "styles"]) {
    Object.defineProperty(inspect, name, {
        get: () => inspector().inspect[name],
        set(value) {
            inspector().inspect[name] = value;
        },
        enumerable: name !== "defaultOptions",
        configurable: true,
    });
}

/** @param {unknown} value */
const isSimple = (value) => typeof value === "string" || typeof value === "number";

/** @param {unknown} value A string or a number. */
const showSimple = (value) => (Object.is(value, -0) ? "-0" : `${value}`);

/** @param {any[]} args @returns {string} */
function format(...args) {
    const [template] = args;
    const isPlain = typeof template === "string" && !/%[ifjoOc]/.test(template);
    // A loaded inspector may have been given other default options.
    if (loaded || !isPlain || !args.every(isSimple)) {
        return inspector().format(...args);
    }
    let next = 1;
    const filled = template.replace(/%[sd%]/g, (mark) => {
        if (mark === "%%") {
            return args.length > 1 ? "%" : mark;
        }
        if (next === args.length) {
            return mark;
        }
        return showSimple(mark === "%d" ? Number(args[next++]) : args[next++]);
    });
    return [filled, ...args.slice(next).map(showSimple)].join(" ");
}

/** @param {object} options @param {unknown[]} args @returns {string} */
const formatWithOptions = (options, ...args) => inspector().formatWithOptions(options, ...args);

module.exports = {
    format,
    formatWithOptions,
    inspect: /** @type {typeof import("node:util").inspect} */ (inspect),
    /** As they are now: a test may have stubbed one by the time that the inspector loads. */
    objectFunctions: Object.getOwnPropertyDescriptors(Object),
};
