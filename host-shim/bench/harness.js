// Rewrites a script so that one process runs it many times and prints the time of each pass.
//
// The script becomes the body of a function, which keeps its compiled code from pass to pass. The
// result uses only what every engine has.

const MARK = "@reheat-bench-pass ";
const MOST_PASSES = 30;
const BUDGET_MS = 400;
/** A clock that cannot see a pass must not make it look infinitely fast. */
const SHORTEST_MS = 0.001;

const IMPORT = /^import\s*(?:[\w$*{},\s]+from\s*)?(["'])(.+?)\1(?:\s*with\s*\{.*?\})?/gm;
const EXPORT_LIST = /^export\s*\{[^}]*\}(?!\s*from)/gm;
const EXPORT_KEYWORD = /^export\s+(?:default\s+)?/gm;

/** @param {string} call An expression that runs one pass. */
const timingLoop = (call) => `{
    const now = typeof performance === "object" ? () => performance.now() : Date.now;
    const say = typeof console === "object" ? console.log.bind(console) : print;
    for (let pass = 0, spent = 0; pass < 2 || (pass < ${MOST_PASSES} && spent < ${BUDGET_MS}); pass++) {
        const start = now();
        ${call};
        const ms = now() - start;
        spent += ms;
        say("${MARK}" + ms);
    }
}`;

/** Imports move out of the function, so they load once. @param {string} source @param {string} path */
function wrapModule(source, path) {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    let imports = "";
    const body = source.replace(IMPORT, (statement, quote, specifier) => {
        const target = JSON.stringify(specifier.startsWith(".") ? folder + specifier : specifier);
        imports += `${statement.replace(quote + specifier + quote, () => target)};\n`;
        return "";
    });
    return `${imports}import.meta.url = ${JSON.stringify(`file://${path}`)};
async function reheatBenchPass() {${body.replace(EXPORT_LIST, "").replace(EXPORT_KEYWORD, "")}
}
${timingLoop("await reheatBenchPass()")}`;
}

/** @param {string} source @param {string} path */
function wrapScript(source, path) {
    return `if (typeof require === "function" && typeof __filename === "string") {
    __filename = ${JSON.stringify(path)};
    __dirname = require("path").dirname(__filename);
    require = Object.assign(require("module").createRequire(__filename), { main: module });
}
function reheatBenchPass() {${source}
}
${timingLoop("reheatBenchPass()")}`;
}

/** @param {string} text The script. @param {string} path Its absolute path. */
function makeHarness(text, path) {
    const source = text.replace(/^#!/, "//");
    if (path.endsWith(".mjs") || source.search(IMPORT) >= 0 || source.search(EXPORT_KEYWORD) >= 0) {
        return { name: "passes.mjs", text: wrapModule(source, path) };
    }
    return { name: "passes.js", text: wrapScript(source, path) };
}

/**
 * Returns the time of each pass, or null unless every pass printed just what was expected.
 * @param {string} output
 * @param {string} expected
 */
function readPasses(output, expected) {
    const pieces = output.split(new RegExp(`${MARK}(.*)\n`));
    const trailing = pieces.pop();
    const printed = pieces.filter((_, index) => index % 2 === 0);
    if (trailing || printed.length < 2 || printed.some((text) => text !== expected)) {
        return null;
    }
    return pieces.filter((_, index) => index % 2).map((ms) => Math.max(Number(ms), SHORTEST_MS));
}

module.exports = { SHORTEST_MS, makeHarness, readPasses };
