// TextEncoder and TextDecoder.
const { bytesOf, encodingOf, joinBytes } = require("./encodings.js");
const { codedError, invalidType } = require("../errors/index.js");
const native = require("../native.js");

const utf8 = encodingOf("utf8");

/** iconv's name, where the Encoding Standard means more than iconv does by its own. @type {Record<string, string>} */
const CHARSETS = {
    big5: "BIG5-HKSCS",
    "euc-jp": "EUC-JP-MS",
    "euc-kr": "CP949",
    gbk: "GB18030",
    "iso-8859-8-i": "ISO-8859-8",
    shift_jis: "CP932",
    "x-mac-cyrillic": "MAC-CYRILLIC",
};

/** @param {string} encoding @param {Uint8Array} bytes */
const iconv = (encoding, bytes) =>
    native.iconv(CHARSETS[encoding] ?? encoding, bytes, encoding.startsWith("windows-"));

/** @param {string} label */
function encodingFor(label) {
    const wanted = label.replace(/^[\t\n\f\r ]+|[\t\n\f\r ]+$/g, "").toLowerCase();
    if (wanted === "utf-8" || wanted === "utf8") {
        return "utf-8";
    }
    const labels = require("../npm/encoding-labels.bundle.js");
    const name = Object.keys(labels).find(
        (each) => each === wanted || labels[each].includes(wanted),
    );
    if (!name || !(name.startsWith("utf-") || iconv(name, new Uint8Array()))) {
        const message = `The "${label}" encoding is not supported`;
        throw codedError(RangeError, "ERR_ENCODING_NOT_SUPPORTED", message);
    }
    return name;
}

class TextEncoder {
    get encoding() {
        return "utf-8";
    }

    encode(text = "") {
        return utf8.encode(`${text}`);
    }

    /** @param {string} text @param {Uint8Array} target */
    encodeInto(text, target) {
        // Each unit takes at least a byte, so the rest of a long text need not be encoded.
        const fitting = utf8.encode(text.slice(0, target.length + 1)).subarray(0, target.length);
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
        this.encoding = encodingFor(`${label}`);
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
                isValid: !this.fatal || native.bytes.isUtf8(whole),
            };
        }
        if (this.encoding.startsWith("utf-16")) {
            return this.#decodeUtf16(bytes, mayHold);
        }
        // What its bytes mean depends on all that came before, so it is decoded whole.
        if (this.encoding === "iso-2022-jp" && mayHold) {
            return { used: 0, text: "", isValid: true };
        }
        const [text, used, isValid] = /** @type {[string, number, boolean]} */ (
            iconv(this.encoding, bytes)
        );
        const isCut = !mayHold && used < bytes.length;
        return isCut
            ? { used: bytes.length, text: `${text}\ufffd`, isValid: false }
            : { used, text, isValid };
    }

    /** @param {ArrayBufferView | ArrayBufferLike} input @param {{ stream?: boolean }} [options] */
    decode(input = new Uint8Array(), options = undefined) {
        if (!ArrayBuffer.isView(input) && !native.classOf(input).endsWith("ArrayBuffer")) {
            throw invalidType("input", "an instance of ArrayBuffer or ArrayBufferView", input);
        }
        const isStream = Boolean(options?.stream);
        const bytes = joinBytes(this.#held, bytesOf(input));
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
