// The console. Strings and numbers are printed without loading the inspector.
const { now, state } = require("../loop.js");
const native = require("../native.js");

/** @typedef {{ write(text: string): void, hasColors(): boolean }} Output */

/** @param {unknown} value @param {boolean} colors */
const printsAsItself = (value, colors) =>
    typeof value === "string" ||
    (!colors &&
        (typeof value === "boolean" || (typeof value === "number" && !Object.is(value, -0))));

/** @param {unknown[]} args @param {Output} output @returns {string} */
function formatFor(args, output) {
    const [first] = args;
    if (args.length === 1 && typeof first === "string") {
        return first;
    }
    const colors = output.hasColors();
    const isTemplate = typeof first === "string" && first.includes("%");
    if (!isTemplate && args.every((each) => printsAsItself(each, colors))) {
        return args.join(" ");
    }
    const { format, formatWithOptions } = require("../util/inspect.js");
    return colors ? formatWithOptions({ colors }, ...args) : format(...args);
}

/** @param {number} ms */
function formatDuration(ms) {
    if (ms < 1000) {
        return `${Number(ms.toFixed(3))}ms`;
    }
    const seconds = ((ms % 60000) / 1000).toFixed(3);
    return ms < 60000
        ? `${seconds}s`
        : `${Math.floor(ms / 60000)}:${seconds.padStart(6, "0")} (m:ss.mmm)`;
}

/** @param {Output} out @param {Output} err */
function makeConsole(out, err) {
    let indent = "";
    /** @type {Map<string, number>} */
    const counts = new Map();
    /** @type {Map<string, number>} */
    const starts = new Map();

    /** @param {Output} output @param {unknown[]} args */
    function print(output, args) {
        const text = formatFor(args, output);
        output.write(`${indent ? indent + text.replaceAll("\n", `\n${indent}`) : text}\n`);
    }

    /** @param {string} label @param {string} method @param {unknown[]} data */
    function printElapsed(label, method, data) {
        const start = starts.get(label);
        if (start === undefined) {
            require("../process/index.js").emitWarning(
                `No such label '${label}' for console.${method}()`,
            );
        } else {
            print(out, ["%s: %s", label, formatDuration(now() - start), ...data]);
        }
    }

    /** @type {Record<string, (...args: any[]) => unknown>} */
    const methods = {
        log: (...args) => print(out, args),
        info: (...args) => print(out, args),
        debug: (...args) => print(out, args),
        warn: (...args) => print(err, args),
        error: (...args) => print(err, args),
        dir(value, options) {
            const settings = { customInspect: false, colors: out.hasColors(), ...options };
            print(out, [require("../util/inspect.js").inspect(value, settings)]);
        },
        table(data, columns) {
            const isTabular = typeof data === "object" && data !== null;
            print(out, [isTabular ? require("./table.js").renderTable(data, columns) : data]);
        },
        trace(...args) {
            const trace = { name: "Trace", message: formatFor(args, err), stack: "" };
            Error.captureStackTrace(trace, methods.trace);
            print(err, [trace.stack]);
        },
        assert(condition, ...args) {
            if (!condition) {
                print(
                    err,
                    args.length > 0
                        ? [`Assertion failed: ${args[0]}`, ...args.slice(1)]
                        : ["Assertion failed"],
                );
            }
        },
        count(label = "default") {
            counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1);
            print(out, [`${label}: ${counts.get(`${label}`)}`]);
        },
        countReset: (label = "default") => void counts.delete(`${label}`),
        group(...args) {
            if (args.length > 0) {
                print(out, args);
            }
            indent += "  ";
        },
        groupCollapsed: (...args) => methods.group(...args),
        groupEnd: () => void (indent = indent.slice(2)),
        time: (label = "default") => void starts.set(`${label}`, now()),
        timeLog: (label = "default", ...data) => printElapsed(`${label}`, "timeLog", data),
        timeEnd(label = "default") {
            printElapsed(`${label}`, "timeEnd", []);
            starts.delete(`${label}`);
        },
        dirxml: (...args) => print(out, args),
        // These three speak only to a debugger.
        profile() {},
        profileEnd() {},
        timeStamp() {},
        clear: () => void (out.hasColors() && out.write("\x1b[1;1H\x1b[0J")),
    };
    return methods;
}

/**
 * A program may have replaced process.stdout.write, but only if it has touched `process`.
 * @param {number} descriptor
 * @param {"stdout" | "stderr"} name
 * @returns {Output}
 */
function standardOutput(descriptor, name) {
    /** @type {boolean | undefined} */
    let isTerminal;
    return {
        write(text) {
            const stream =
                state.process && Object.getOwnPropertyDescriptor(state.process, name)?.value;
            if (stream) {
                stream.write(text);
            } else {
                native.write(descriptor, text, -1);
            }
        },
        hasColors() {
            isTerminal ??= require("qjs:os").isatty(descriptor);
            return isTerminal && require("../process/index.js")[name].hasColors();
        },
    };
}

class Console {
    /** @param {any} first A stream, or an object with `stdout` and `stderr`. @param {any} [second] */
    constructor(first, second) {
        const { stdout, stderr } = first.write ? { stdout: first, stderr: second } : first;
        /** @param {any} stream @returns {Output} */
        const outputTo = (stream) => ({
            write: (text) => stream.write(text),
            hasColors: () => stream.hasColors?.() ?? false,
        });
        Object.assign(this, makeConsole(outputTo(stdout), outputTo(stderr ?? stdout)));
    }
}

module.exports = Object.assign(
    makeConsole(standardOutput(1, "stdout"), standardOutput(2, "stderr")),
    { Console },
);
