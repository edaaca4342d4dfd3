// Opens the system's ICU, and passes text and locales to it.
const std = require("qjs:std");
const { encodingOf } = require("../buffer/encodings.js");
const { codedError } = require("../errors/index.js");
const { openLibrary } = require("../libraries.js");

/** ICU puts its release in the name of its files and of every function. */
const RELEASES = { newest: 99, oldest: 67 };
const U_BUFFER_OVERFLOW_ERROR = 15;

// libicui18n brings in libicuuc, so the functions of both are found through it.
const SIGNATURES = {
    u_errorName: "cstring i32",
    ubrk_getRuleStatus: "i32 ptr",
    ubrk_next: "i32 ptr",
    ubrk_open: "ptr i32 cstring ptr i32 ptr",
    ubrk_setText: "void ptr ptr i32 ptr",
    ucal_getCanonicalTimeZoneID: "i32 ptr i32 ptr i32 ptr ptr",
    ucal_getDefaultTimeZone: "i32 ptr i32 ptr",
    ucol_open: "ptr cstring ptr",
    ucol_setAttribute: "void ptr i32 i32 ptr",
    ucol_strcollUTF8: "i32 ptr cstring i32 cstring i32 ptr",
    udat_formatForFields: "i32 ptr f64 ptr i32 ptr ptr",
    udat_open: "ptr i32 i32 cstring ptr i32 ptr i32 ptr",
    udatpg_close: "void ptr",
    udatpg_getBestPatternWithOptions: "i32 ptr ptr i32 i32 ptr i32 ptr",
    udatpg_open: "ptr cstring ptr",
    ufieldpositer_close: "void ptr",
    ufieldpositer_next: "i32 ptr ptr ptr",
    ufieldpositer_open: "ptr ptr",
    ulistfmt_format: "i32 ptr ptr ptr i32 ptr i32 ptr",
    ulistfmt_openForType: "ptr cstring i32 i32 ptr",
    uloc_forLanguageTag: "i32 cstring ptr i32 ptr ptr",
    unumf_formatDecimal: "void ptr cstring i32 ptr ptr",
    unumf_formatDouble: "void ptr f64 ptr ptr",
    unumf_openForSkeletonAndLocale: "ptr ptr i32 cstring ptr",
    unumf_openResult: "ptr ptr",
    unumf_resultToString: "i32 ptr ptr i32 ptr",
    uplrules_openForType: "ptr cstring i32 ptr",
    uplrules_select: "i32 ptr f64 ptr i32 ptr",
    ureldatefmt_format: "i32 ptr f64 i32 ptr i32 ptr",
    ureldatefmt_formatNumeric: "i32 ptr f64 i32 ptr i32 ptr",
    ureldatefmt_open: "ptr cstring ptr i32 i32 ptr",
};

/** @type {import("../libraries.js").Symbols | null | undefined} */
let symbols;

function isAvailable() {
    for (let release = RELEASES.newest; symbols === undefined; release--) {
        try {
            symbols = openLibrary(`libicui18n.so.${release}`, SIGNATURES, `_${release}`);
        } catch {
            symbols = release > RELEASES.oldest ? undefined : null;
        }
    }
    return symbols !== null;
}

function functions() {
    if (!symbols && !isAvailable()) {
        const message = "Intl needs the system's ICU (libicui18n). See Reheat's docs/node.md.";
        throw codedError(Error, "ERR_NO_ICU", message);
    }
    return /** @type {import("../libraries.js").Symbols} */ (symbols);
}

const status = new Int32Array(1);

/** Calls a function whose last argument is the error code. @param {string} name @param {unknown[]} args */
function call(name, ...args) {
    status[0] = 0;
    const result = functions()[name](...args, status);
    if (status[0] > 0 && status[0] !== U_BUFFER_OVERFLOW_ERROR) {
        throw new RangeError(
            `ICU refused a locale or an option: ${functions().u_errorName(status[0])}`,
        );
    }
    return result;
}

/** The two arguments for a text: its UTF-16 and its length. @param {string} text @returns {[Uint8Array, number]} */
const textArguments = (text) => [encodingOf("utf16le").encode(text), text.length];

/** Gets the text that a function writes. @param {(room: Uint8Array, capacity: number) => number} write Returns its length. */
function readText(write, capacity = 128) {
    const room = new Uint8Array(2 * capacity);
    const length = write(room, capacity);
    /** @type {string} */
    const text =
        length > capacity
            ? readText(write, length)
            : encodingOf("utf16le").decode(room.subarray(0, 2 * length));
    return text;
}

const systemLocale = (() => {
    const setting = std.getenv("LC_ALL") || std.getenv("LC_MESSAGES") || std.getenv("LANG") || "";
    return /^[a-z]{2,3}(_[A-Z]{2})?(?![a-z])/.exec(setting)?.[0].replace("_", "-") ?? "en-US";
})();

/** Checks each tag, and gives it its usual capitals. @param {any} locales @returns {string[]} */
function toLocales(locales = []) {
    const tags = Array.from(typeof locales === "string" ? [locales] : locales, (tag) => {
        if (!/^([a-z]{2,3}|[a-z]{5,8})(-[a-z\d]{1,8})*$/i.test(tag)) {
            throw new RangeError("Incorrect locale information provided");
        }
        /** @type {(whole: string, language: string, script?: string, region?: string) => string} */
        const capitalize = (_, language, script = "", region = "") =>
            language + script.slice(0, 2).toUpperCase() + script.slice(2) + region.toUpperCase();
        return `${tag}`.toLowerCase().replace(/^([a-z]+)(-[a-z]{4}\b)?(-[a-z]{2}\b)?/, capitalize);
    });
    return [...new Set(tags)];
}

/** @param {unknown} locales */
const chooseLocale = (locales) => toLocales(locales)[0] ?? systemLocale;

/** ICU's own name for a locale. @param {string} tag */
function localeId(tag) {
    const room = new Uint8Array(2 * tag.length + 128);
    call("uloc_forLanguageTag", tag, room, room.length - 1, null);
    return room;
}

/** @type {Map<string, any>} */
const opened = new Map();

/** ICU's objects are slow to make, so each set of settings has one for good. @template T @param {unknown[]} settings @param {() => T} open @returns {T} */
function shared(settings, open) {
    const key = settings.join("|");
    if (!opened.has(key)) {
        opened.set(key, open());
    }
    return opened.get(key);
}

/** What the table has for an option, or undefined if it is absent. @template T @param {Record<string, any>} options @param {string} name @param {Record<string, T>} table */
function choose(options, name, table) {
    if (options[name] !== undefined && !Object.hasOwn(table, options[name])) {
        throw new RangeError(
            `Value ${options[name]} out of range for Intl options property ${name}`,
        );
    }
    return options[name] === undefined ? undefined : table[options[name]];
}

module.exports = {
    call,
    choose,
    chooseLocale,
    functions,
    isAvailable,
    localeId,
    readText,
    shared,
    textArguments,
    toLocales,
};
