// TextEncoder and TextDecoder.
const { bytesOf, encodingOf } = require("./encodings.js");
const { codedError, invalidType } = require("../errors/index.js");
const native = require("../native.js");

const utf8 = encodingOf("utf8");

/** The labels of each encoding. */
const LABELS = {
    "utf-8": ["utf8", "unicode-1-1-utf-8"],
    "utf-16le": ["utf-16", "ucs-2", "unicode"],
    "utf-16be": ["unicodefffe"],
    "windows-1252": ["latin1", "iso-8859-1", "l1", "ascii", "us-ascii", "cp1252"],
};
/** Where windows-1252 departs from Latin-1: the bytes from 0x80 to 0x9f. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

class TextEncoder {
    get encoding() {
        return "utf-8";
    }

    encode(text = "") {
        return utf8.encode(`${text}`);
    }

    /** @param {string} text @param {Uint8Array} target */
    encodeInto(text, target) {
        const fitting = utf8.encode(text).subarray(0, target.length);
        const bytes = fitting.subarray(0, fitting.length - utf8.unfinished(fitting));
        target.set(bytes);
        return { read: utf8.decode(bytes).length, written: bytes.length };
    }
}

class TextDecoder {
    #held = new Uint8Array();
    #hasStarted = false;

    /** @param {string} label @param {{ fatal?: boolean, ignoreBOM?: boolean }} [options] */
    constructor(label = "utf-8", options = undefined) {
        const wanted = `${label}`.trim().toLowerCase();
        const found = Object.entries(LABELS).find(
            ([name, others]) => name === wanted || others.includes(wanted),
        );
        if (!found) {
            throw codedError(
                RangeError,
                "ERR_ENCODING_NOT_SUPPORTED",
                `The "${label}" encoding is not supported`,
            );
        }
        this.encoding = found[0];
        this.fatal = Boolean(options?.fatal);
        this.ignoreBOM = Boolean(options?.ignoreBOM);
    }

    /** @param {Uint8Array} bytes @param {boolean} mayHold */
    #decodeUtf16(bytes, mayHold) {
        const units = new Uint8Array(bytes);
        for (let i = 0; this.encoding === "utf-16be" && i + 1 < units.length; i += 2) {
            units.subarray(i, i + 2).reverse();
        }
        const utf16 = encodingOf("utf16le");
        const used = units.length - (mayHold ? utf16.unfinished(units) : 0);
        const raw = utf16.decode(units.subarray(0, used));
        const text = raw.replace(/\p{Cs}/gu, "\ufffd") + (used % 2 ? "\ufffd" : "");
        return { used, text, isValid: text === raw };
    }

    /** @param {Uint8Array} bytes @param {boolean} mayHold Whether more bytes will follow. */
    #decodeBytes(bytes, mayHold) {
        if (this.encoding === "utf-8") {
            const whole = bytes.subarray(0, bytes.length - (mayHold ? utf8.unfinished(bytes) : 0));
            return {
                used: whole.length,
                text: utf8.decode(whole),
                isValid: !this.fatal || native.isUtf8(whole),
            };
        }
        if (this.encoding === "windows-1252") {
            const text = encodingOf("latin1")
                .decode(bytes)
                .replace(/[\x80-\x9f]/g, (c) => WINDOWS_1252[c.charCodeAt(0) - 0x80]);
            return { used: bytes.length, text, isValid: true };
        }
        return this.#decodeUtf16(bytes, mayHold);
    }

    /** @param {ArrayBufferView | ArrayBufferLike} input @param {{ stream?: boolean }} [options] */
    decode(input = new Uint8Array(), options = undefined) {
        if (!ArrayBuffer.isView(input) && !native.classOf(input).endsWith("ArrayBuffer")) {
            throw invalidType("input", "an instance of ArrayBuffer or ArrayBufferView", input);
        }
        const isStream = Boolean(options?.stream);
        const bytes =
            this.#held.length > 0
                ? new Uint8Array([...this.#held, ...bytesOf(input)])
                : bytesOf(input);
        const { used, text, isValid } = this.#decodeBytes(bytes, isStream);
        const dropsMark = !this.ignoreBOM && !this.#hasStarted && text.startsWith("\ufeff");
        this.#held = bytes.slice(used);
        this.#hasStarted = isStream && (this.#hasStarted || text !== "");
        if (this.fatal && !isValid) {
            const message = `The encoded data was not valid for encoding ${this.encoding}`;
            throw codedError(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", message);
        }
        return dropsMark ? text.slice(1) : text;
    }
}

module.exports = { TextDecoder, TextEncoder };
