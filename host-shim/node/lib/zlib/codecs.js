// Drives the system's zlib and Brotli, one step at a time.
const { checkInteger } = require("../errors/checks.js");
const { codedError } = require("../errors/index.js");
const { toView } = require("../fs/arguments.js");
const { addressOf, freeWith, onFirstUse, textAt } = require("../libraries.js");
const { zlib: constants, zlibCodes } = require("../npm/constants.bundle.js");

/**
 * @typedef {object} Codec
 * @property {(input: Uint8Array, output: Uint8Array, flush: number) => Progress} step
 * @property {() => void} free
 * @property {() => void} [reset]
 *
 * @typedef {{ used: number, made: number, hasEnded: boolean }} Progress
 */

const zlib = onFirstUse("libz.so.1", "The zlib module", {
    crc32: "u32 u64 ptr u32",
    deflate: "i32 ptr i32",
    deflateEnd: "i32 ptr",
    deflateInit2_: "i32 ptr i32 i32 i32 i32 i32 cstring i32",
    deflateReset: "i32 ptr",
    deflateSetDictionary: "i32 ptr ptr u32",
    inflate: "i32 ptr i32",
    inflateEnd: "i32 ptr",
    inflateInit2_: "i32 ptr i32 cstring i32",
    inflateReset: "i32 ptr",
    inflateSetDictionary: "i32 ptr ptr u32",
});
const encoder = onFirstUse("libbrotlienc.so.1", "Brotli", {
    BrotliEncoderCompressStream: "i32 ptr i32 ptr ptr ptr ptr ptr",
    BrotliEncoderCreateInstance: "ptr ptr ptr ptr",
    BrotliEncoderDestroyInstance: "void ptr",
    BrotliEncoderIsFinished: "i32 ptr",
    BrotliEncoderSetParameter: "i32 ptr i32 u32",
});
const decoder = onFirstUse("libbrotlidec.so.1", "Brotli", {
    BrotliDecoderCreateInstance: "ptr ptr ptr ptr",
    BrotliDecoderDecompressStream: "i32 ptr ptr ptr ptr ptr ptr",
    BrotliDecoderDestroyInstance: "void ptr",
    BrotliDecoderGetErrorCode: "i32 ptr",
    BrotliDecoderSetParameter: "i32 ptr i32 u32",
});

/** The 64-bit words of a `z_stream`. */
const Z_STREAM = { nextIn: 0, availIn: 1, nextOut: 3, availOut: 4, message: 6, words: 14 };
/** zlib checks the first digit against its own. */
const ZLIB_VERSION = "1";
/** What each format adds to windowBits. @type {Record<string, number>} */
const HEADER_BITS = { zlib: 0, gzip: 16, either: 32 };
const GZIP_FIRST_BYTE = 0x1f;

/** @param {string} message @param {number} errno @param {string} code */
const failure = (message, errno, code = zlibCodes[errno]) =>
    Object.assign(new Error(message), { errno, code });

const truncation = () => failure("unexpected end of file", constants.Z_BUF_ERROR);

/** @param {Record<string, any>} options @param {string} name @param {number} least @param {number} most @param {number} usual */
const setting = (options, name, least, most, usual) =>
    Number.isNaN(options[name] ?? NaN)
        ? usual
        : checkInteger(options[name], `options.${name}`, least, most);

/** @param {boolean} compresses @param {string} format "raw", or a key of HEADER_BITS. @param {Record<string, any>} options @returns {Codec} */
function openZlib(compresses, format, options) {
    const c = zlib();
    const window = setting(options, "windowBits", compresses ? 8 : 0, 15, 15);
    const bits = format === "raw" ? -Math.max(window, 9) : window + HEADER_BITS[format];
    const level = setting(options, "level", -1, 9, -1);
    const effort = [setting(options, "memLevel", 1, 9, 8), setting(options, "strategy", 0, 4, 0)];
    const dictionary = options.dictionary && toView(options.dictionary, "options.dictionary");
    const stream = new BigUint64Array(Z_STREAM.words);
    const verb = compresses ? "deflate" : "inflate";
    const parameters = compresses ? [level, 8, bits, ...effort] : [bits];
    if (c[`${verb}Init2_`](stream, ...parameters, ZLIB_VERSION, stream.byteLength) !== 0) {
        throw codedError(Error, "ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed");
    }
    const setDictionary = () => c[`${verb}SetDictionary`](stream, dictionary, dictionary.length);
    const start = () => dictionary && (compresses || format === "raw") && setDictionary();
    const reset = () => {
        c[`${verb}Reset`](stream);
        start();
    };
    start();

    const hasMembers = !compresses && (format === "gzip" || format === "either");
    let hasEnded = false;
    /** @type {Codec["step"]} */
    function step(input, output, flush) {
        // A gzip file may be several, one after another.
        if (hasEnded && hasMembers && input[0] === GZIP_FIRST_BYTE) {
            reset();
        }
        stream[Z_STREAM.nextIn] = BigInt(addressOf(input));
        stream[Z_STREAM.availIn] = BigInt(input.length);
        stream[Z_STREAM.nextOut] = BigInt(addressOf(output));
        stream[Z_STREAM.availOut] = BigInt(output.length);
        let status = c[verb](stream, flush);
        if (status === constants.Z_NEED_DICT) {
            if (!dictionary || setDictionary() !== 0) {
                throw failure(`${dictionary ? "Bad" : "Missing"} dictionary`, status);
            }
            status = c[verb](stream, flush);
        }
        if (status < 0 && status !== constants.Z_BUF_ERROR) {
            const message = Number(stream[Z_STREAM.message]);
            throw failure(message ? textAt(message) : "zlib error", status);
        }
        hasEnded = status === constants.Z_STREAM_END;
        const used = input.length - Number(stream[Z_STREAM.availIn]);
        return { used, made: output.length - Number(stream[Z_STREAM.availOut]), hasEnded };
    }
    return owning({ step, reset }, ending(c[`${verb}End`], stream));
}

/** Made apart from the codec, so that it does not keep the codec alive. @param {Function} end @param {unknown} state */
const ending = (end, state) => () => void end(state);

/** @param {Omit<Codec, "free">} codec @param {() => void} free @returns {Codec} */
const owning = (codec, free) => Object.assign(codec, { free: freeWith(codec, free) });

/** @param {boolean} compresses @param {string} _ @param {Record<string, any>} options @returns {Codec} */
function openBrotli(compresses, _, options) {
    const c = compresses ? encoder() : decoder();
    const prefix = compresses ? "BrotliEncoder" : "BrotliDecoder";
    const state = c[`${prefix}CreateInstance`](null, null, null);
    /** Available input, next input, available output and next output, each passed by its address. */
    const words = new BigUint64Array(4);
    const places = [0, 1, 2, 3].map((index) => words.subarray(index));

    /** @type {Codec["step"]} */
    function step(input, output, flush) {
        words.set([input.length, addressOf(input), output.length, addressOf(output)].map(BigInt));
        const status = compresses
            ? c.BrotliEncoderCompressStream(state, flush, ...places, null)
            : c.BrotliDecoderDecompressStream(state, ...places, null);
        if (status === 0 && compresses) {
            throw failure("Compression failed", -1, "ERR_BROTLI_COMPRESSION_FAILED");
        }
        if (status === 0) {
            const errno = c.BrotliDecoderGetErrorCode(state);
            const name = Object.keys(constants).find(
                (key) => key.startsWith("BROTLI_DECODER_ERROR") && constants[key] === errno,
            );
            throw failure("Decompression failed", errno, name?.replace("BROTLI_DECODER", "ERR_"));
        }
        const hasEnded = compresses
            ? c.BrotliEncoderIsFinished(state) !== 0
            : status === constants.BROTLI_DECODER_RESULT_SUCCESS;
        return {
            used: input.length - Number(words[0]),
            made: output.length - Number(words[2]),
            hasEnded,
        };
    }
    const codec = owning({ step }, ending(c[`${prefix}DestroyInstance`], state));
    for (const [key, value] of Object.entries(options.params ?? {})) {
        if (!state || !c[`${prefix}SetParameter`](state, Number(key), Number(value))) {
            throw codedError(
                RangeError,
                "ERR_BROTLI_INVALID_PARAM",
                `${key} is not a valid Brotli parameter`,
            );
        }
    }
    return codec;
}

/** @param {Uint8Array} bytes @param {number} start @returns {number} */
const crc32 = (bytes, start) => zlib().crc32(start, bytes, bytes.length);

module.exports = { crc32, openBrotli, openZlib, truncation };
