// The readline module: splits a stream into lines. Editing is left to the terminal.
const EventEmitter = require("../events/index.js");
const { StringDecoder } = require("../buffer/string-decoder.js");

class Interface extends EventEmitter {
    closed = false;
    #decoder = new StringDecoder();
    #partial = "";
    #followsReturn = false;
    #prompt;
    /** @type {((answer: string) => void) | null} */
    #answer = null;

    /** @param {{ input: any, output?: any, prompt?: string }} options */
    constructor({ input, output, prompt = "> " }) {
        super();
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

    /** @param {string} query @param {(answer: string) => void} callback */
    question(query, callback) {
        this.#answer = callback;
        this.output?.write(query);
        this.input.resume();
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

    async *[Symbol.asyncIterator]() {
        for await (const [line] of this.closed
            ? []
            : EventEmitter.on(this, "line", { close: ["close"] })) {
            yield line;
        }
    }
}

/** @param {any} first Options, or the input. @param {unknown} [output] */
const createInterface = (first, output) =>
    new Interface(first.input ? first : { input: first, output });

module.exports = { Interface, createInterface };
