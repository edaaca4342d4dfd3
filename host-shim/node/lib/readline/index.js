// The readline module: splits a stream into lines. Editing is left to the terminal.
const { StringDecoder } = require("../buffer/string-decoder.js");
const { checkNotAborted, whenAborted } = require("../errors/checks.js");
const { codedError } = require("../errors/index.js");
const EventEmitter = require("../events/index.js");

/** A loop over the lines pauses the input when this many are waiting. */
const MOST_WAITING = 1024;

class Interface extends EventEmitter {
    closed = false;
    #decoder = new StringDecoder();
    #partial = "";
    #followsReturn = false;
    #prompt;
    /** @type {((answer: string) => void) | null} */
    #answer = null;
    /** Every loop shares it, so that one takes up where another left off. @type {unknown} */
    #lines;

    /** @param {any} first Options, or the input. @param {unknown} [second] The output. */
    constructor(first, second) {
        super();
        const {
            input,
            output,
            prompt = "> ",
            signal,
        } = first.input ? first : { input: first, output: second };
        this.terminal = false;
        this.once(
            "close",
            whenAborted(signal, () => this.close()),
        );
        this.input = input;
        this.output = output;
        this.#prompt = prompt;
        input.on("data", this.#receive).on("end", this.#finish).on("error", this.#fail);
        input.resume();
    }

    #receive = (/** @type {string | Uint8Array} */ chunk) => {
        const text = this.#decoder.write(chunk);
        const lines = text
            .slice(Number(this.#followsReturn && text.startsWith("\n")))
            .split(/\r\n|\n|\r/);
        this.#followsReturn = text.endsWith("\r");
        lines[0] = this.#partial + lines[0];
        this.#partial = lines.pop() ?? "";
        for (const line of lines) {
            const answer = this.#answer;
            this.#answer = null;
            if (answer) {
                answer(line);
            } else {
                this.emit("line", line);
            }
        }
    };

    #finish = () => {
        if (this.#partial) {
            this.emit("line", this.#partial);
        }
        this.close();
    };

    #fail = (/** @type {unknown} */ error) => this.emit("error", error);

    /** @param {string} query @param {any} options It may be left out. @param {(answer: string) => void} callback */
    question(query, options, callback = options) {
        if (this.closed) {
            throw codedError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
        }
        this.#answer = callback;
        whenAborted(options?.signal, () => (this.#answer = null));
        this.output?.write(query);
        this.input.resume();
    }

    /** Takes text as if it had come from the input. @param {string} text */
    write(text) {
        this.#receive(text ?? "");
    }

    getPrompt() {
        return this.#prompt;
    }

    /** @param {string} prompt */
    setPrompt(prompt) {
        this.#prompt = prompt;
    }

    prompt() {
        this.output?.write(this.#prompt);
    }

    pause() {
        this.input.pause();
        return this;
    }

    resume() {
        this.input.resume();
        return this;
    }

    close() {
        if (!this.closed) {
            this.closed = true;
            this.input.off("data", this.#receive).off("end", this.#finish).off("error", this.#fail);
            this.pause().emit("close");
        }
    }

    [Symbol.asyncIterator]() {
        const options = { close: ["close"], highWaterMark: MOST_WAITING };
        const { iterate } = require("../events/helpers.js");
        this.#lines ??= this.closed
            ? (async function* () {})()
            : iterate(this, "line", options, ([line]) => line);
        return this.#lines;
    }
}

class PromiseInterface extends Interface {
    /** @param {string} query @param {{ signal?: AbortSignal }} [options] */
    question(query, options) {
        return new Promise((resolve, reject) => {
            checkNotAborted(options?.signal);
            whenAborted(options?.signal, reject);
            super.question(query, options, resolve);
        });
    }
}

/** @param {typeof Interface} Type */
const exportsOf = (Type) => ({
    Interface: Type,
    /** @param {unknown} first @param {unknown} [second] */
    createInterface: (first, second) => new Type(first, second),
});

module.exports = {
    ...exportsOf(Interface),
    ...require("./cursor.js"),
    promises: exportsOf(PromiseInterface),
};
