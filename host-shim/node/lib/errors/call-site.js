// The frames that Error.prepareStackTrace receives, with V8's methods. The engine records a frame's
// function name and place only, so the other answers are those of a strict, top-level function.

/** "    at NAME (PLACE)", or only the place of a syntax error. */
const FRAME = /^ {4}at (?:(.*?) \((.*?)(?::(\d+):(\d+))?\)|(.*?)(?::(\d+):(\d+))?)$/;
/** The engine's name for the file of an eval or a new Function. */
const EVAL_FILE = "<input>";

class CallSite {
    #name;
    #file;
    #line;
    #column;

    /** @param {string} text */
    constructor(text) {
        const [, name, ...rest] = FRAME.exec(text) ?? [];
        const [file, line, column] = name === undefined ? rest.slice(3) : rest;
        this.#name = name && name !== "<anonymous>" && name !== "<eval>" ? name : null;
        this.#file = line ? file : null;
        this.#line = line ? Number(line) : null;
        this.#column = column ? Number(column) : null;
    }

    getFunctionName() {
        return this.#name;
    }

    /** An ES module goes by its URL. */
    getFileName() {
        if (this.isEval()) {
            return undefined;
        }
        return this.#file && require("../module/esm.js").scriptNameOf(this.#file);
    }

    getScriptNameOrSourceURL() {
        return this.getFileName();
    }

    getLineNumber() {
        return this.#line;
    }

    getColumnNumber() {
        return this.#column;
    }

    isEval() {
        return this.#file === EVAL_FILE;
    }

    getEvalOrigin() {
        return this.isEval() ? "eval at <anonymous> (unknown source)" : undefined;
    }

    toString() {
        const file = this.getFileName() ?? "<anonymous>";
        const place = this.#line ? `${file}:${this.#line}:${this.#column}` : file;
        return this.#name ? `${this.#name} (${place})` : place;
    }
}

const FIXED_ANSWERS = {
    getEnclosingColumnNumber: null,
    getEnclosingLineNumber: null,
    getFunction: undefined,
    getMethodName: null,
    getPosition: 0,
    getPromiseIndex: null,
    getScriptHash: "",
    getThis: undefined,
    getTypeName: null,
    isAsync: false,
    isConstructor: false,
    isNative: false,
    isPromiseAll: false,
    isToplevel: true,
};
for (const [name, answer] of Object.entries(FIXED_ANSWERS)) {
    Object.defineProperty(CallSite.prototype, name, { value: () => answer, configurable: true });
}

/** @param {string[]} lines */
const callSitesOf = (lines) => lines.map((line) => new CallSite(line));

module.exports = { callSitesOf };
