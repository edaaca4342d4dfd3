// process.emitWarning.
const { checkString } = require("../errors/checks.js");
const { invalidType } = require("../errors/index.js");
const loop = require("../loop.js");
const process = require("./index.js");

/** @param {unknown} warning @param {any} [type] A name, or options. @param {unknown} [code] */
function emitWarning(warning, type, code) {
    const details = typeof type === "object" && type !== null ? type : { type, code };
    /** @type {any} */
    let error = warning;
    if (typeof warning === "string") {
        const name = typeof details.type === "function" ? undefined : details.type;
        error = Object.assign(new Error(warning), { name: checkString(name || "Warning", "type") });
        for (const key of ["code", "detail"].filter((each) => typeof details[each] === "string")) {
            error[key] = details[key];
        }
    } else if (!(warning instanceof Error)) {
        throw invalidType("warning", "of type string or an instance of Error", warning);
    }
    const isDeprecation = error.name === "DeprecationWarning";
    if (isDeprecation && process.noDeprecation) {
        return;
    }
    loop.nextTick(() => {
        if (isDeprecation && process.throwDeprecation) {
            throw error;
        }
        process.emit("warning", error);
    });
}

/** The first listener for "warning". Programs remove it to be quiet. @param {any} warning */
function printWarning(warning) {
    if (warning instanceof Error && process.env.NODE_NO_WARNINGS !== "1") {
        const { code, detail } = /** @type {any} */ (warning);
        const heading = `(reheat:${process.pid}) ${code ? `[${code}] ` : ""}${warning.name}`;
        process.stderr.write(`${heading}: ${warning.message}\n${detail ? `${detail}\n` : ""}`);
    }
}

/** @type {Set<string | symbol>} */
const reported = new Set();

/** @param {string} message @param {string | symbol} code A symbol is not shown. */
function deprecateOnce(message, code) {
    if (!reported.has(code)) {
        reported.add(code);
        process.emitWarning(
            message,
            "DeprecationWarning",
            typeof code === "string" ? code : undefined,
        );
    }
}

module.exports = { deprecateOnce, emitWarning, printWarning };
