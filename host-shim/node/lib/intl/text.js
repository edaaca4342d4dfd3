// Compares, splits and joins text by a locale's rules. Each function returns what does the work.
const { addressOf } = require("../libraries.js");
const { call, choose, functions, localeId, readText, shared, textArguments } = require("./icu.js");

/** @typedef {Record<string, any>} Options */

/** UColAttribute. */
const ATTRIBUTES = {
    alternate: 1,
    caseFirst: 2,
    caseLevel: 3,
    normalization: 4,
    strength: 5,
    numeric: 7,
};
/** UColAttributeValue. */
const [OFF, ON, SHIFTED, LOWER_FIRST, UPPER_FIRST] = [16, 17, 20, 24, 25];

/** @param {string} locale @param {Options} options @returns {(a: string, b: string) => number} */
function comparer(locale, options) {
    const values = {
        alternate: options.ignorePunctuation ? SHIFTED : undefined,
        caseFirst: choose(options, "caseFirst", {
            upper: UPPER_FIRST,
            lower: LOWER_FIRST,
            false: OFF,
        }),
        caseLevel: options.sensitivity === "case" ? ON : undefined,
        normalization: ON,
        strength: choose(options, "sensitivity", { base: 0, accent: 1, case: 0, variant: 2 }),
        numeric: options.numeric === undefined ? undefined : options.numeric ? ON : OFF,
    };
    const collation = options.usage === "search" ? "search" : options.collation;
    const tag = collation
        ? `${locale}${locale.includes("-u-") ? "" : "-u"}-co-${collation}`
        : locale;
    return shared(["collator", tag, ...Object.values(values)], () => {
        const collator = call("ucol_open", localeId(tag));
        for (const [name, value] of Object.entries(values).filter(
            ([, each]) => each !== undefined,
        )) {
            call("ucol_setAttribute", collator, Reflect.get(ATTRIBUTES, name), value);
        }
        const compare = functions().ucol_strcollUTF8;
        const status = new Int32Array(1);
        // NUL would end a C string, and collation ignores it.
        const clean = (/** @type {string} */ text) =>
            text.includes("\0") ? text.replaceAll("\0", "") : text;
        return (a, b) => (a === b ? 0 : compare(collator, clean(a), -1, clean(b), -1, status));
    });
}

/** @param {string} locale @param {Options} options */
function segmenter(locale, options) {
    const kind = choose(options, "granularity", { grapheme: 0, word: 1, sentence: 3 }) ?? 0;
    const breaks = shared(["breaks", locale, kind], () =>
        call("ubrk_open", kind, localeId(locale), null, 0),
    );
    const { ubrk_getRuleStatus, ubrk_next } = functions();
    return (/** @type {string} */ input) => {
        // ICU reads from these bytes until the loop has ended.
        const text = textArguments(input);
        call("ubrk_setText", breaks, ...text);
        const segments = [];
        for (let index = 0, end; index < text[1] && (end = ubrk_next(breaks)) >= 0; index = end) {
            const word = kind === 1 && { isWordLike: ubrk_getRuleStatus(breaks) >= 100 };
            segments.push({ segment: input.slice(index, end), index, input, ...word });
        }
        return segments;
    };
}

const WIDTHS = { long: 0, short: 1, narrow: 2 };

/** @param {string} locale @param {Options} options */
function listFormatter(locale, options) {
    const type = choose(options, "type", { conjunction: 0, disjunction: 1, unit: 2 }) ?? 0;
    const width = choose(options, "style", WIDTHS) ?? 0;
    const formatter = shared(["list", locale, type, width], () =>
        call("ulistfmt_openForType", localeId(locale), type, width),
    );
    return (/** @type {Iterable<string>} */ list = []) => {
        const items = Array.from(list, (item) => textArguments(item));
        const lengths = Int32Array.from(items, ([, length]) => length);
        const addresses = BigUint64Array.from(items, ([bytes]) => BigInt(addressOf(bytes)));
        return readText((...room) =>
            call("ulistfmt_format", formatter, addresses, lengths, items.length, ...room),
        );
    };
}

module.exports = { WIDTHS, comparer, listFormatter, segmenter };
