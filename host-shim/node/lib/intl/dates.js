// Writes dates and times by a locale's rules. Each function returns what does the work.
const std = require("qjs:std");
const { call, choose, functions, localeId, readText, shared, textArguments } = require("./icu.js");
const { WIDTHS } = require("./text.js");

/** @typedef {Record<string, any>} Options */

/** @param {string} letter */
const numeric = (letter) => ({ numeric: letter, "2-digit": letter.repeat(2) });
/** @param {string} letter */
const named = (letter) => ({
    short: letter.repeat(3),
    long: letter.repeat(4),
    narrow: letter.repeat(5),
});

/** The letters of ICU's skeletons. @type {Record<string, Record<string, string>>} */
const FIELDS = {
    weekday: named("E"),
    era: named("G"),
    year: numeric("y"),
    month: { ...numeric("M"), ...named("M") },
    day: numeric("d"),
    dayPeriod: named("B"),
    hour: numeric("j"),
    minute: numeric("m"),
    second: numeric("s"),
    fractionalSecondDigits: { 1: "S", 2: "SS", 3: "SSS" },
    timeZoneName: {
        short: "z",
        long: "zzzz",
        shortOffset: "O",
        longOffset: "OOOO",
        shortGeneric: "v",
        longGeneric: "vvvv",
    },
};
/** The fields that make up each half, and those that it has when none is asked for. */
const HALVES = {
    date: { fields: ["weekday", "year", "month", "day"], usual: "yMd" },
    time: {
        fields: ["dayPeriod", "hour", "minute", "second", "fractionalSecondDigits"],
        usual: "jms",
    },
};
/** UDateFormatStyle. */
const STYLES = { full: 0, long: 1, medium: 2, short: 3 };
const [NO_STYLE, BY_PATTERN] = [-1, -2];
const MATCH_HOUR_LENGTH = 1 << 11;
/** The UDateFormatField numbers of each type of part. */
const PART_TYPES = {
    era: [0],
    year: [1, 20],
    month: [2, 26],
    day: [3],
    hour: [4, 5, 15, 16],
    minute: [6],
    second: [7],
    fractionalSecond: [8],
    weekday: [9, 19, 25],
    dayPeriod: [14, 35, 36],
    timeZoneName: [17, 23, 24, 29, 31],
};

/** @param {Options} options */
function timeZoneOf({ timeZone }) {
    const wanted = timeZone ?? std.getenv("TZ")?.replace(/^:/, "");
    const name = /^utc$/i.test(wanted) ? "UTC" : wanted;
    const isKnown = new Int8Array(1);
    try {
        readText((...room) =>
            call("ucal_getCanonicalTimeZoneID", ...textArguments(`${name}`), ...room, isKnown),
        );
    } catch (error) {
        if (timeZone !== undefined) {
            throw new RangeError(`Invalid time zone specified: ${timeZone}`, { cause: error });
        }
    }
    const found = isKnown[0]
        ? name
        : readText((...room) => call("ucal_getDefaultTimeZone", ...room));
    return found === "Etc/UTC" ? "UTC" : found;
}

/** @param {Options} options @param {(keyof HALVES)[]} needed If no field of these is given, @param {(keyof HALVES)[]} usual these are shown. */
function skeletonOf(options, needed, usual) {
    const isGiven = needed.some((half) =>
        HALVES[half].fields.some((name) => options[name] !== undefined),
    );
    const given = Object.keys(FIELDS).map((name) => choose(options, name, FIELDS[name]) ?? "");
    return [...given, ...(isGiven ? [] : usual.map((half) => HALVES[half].usual))].join("");
}

/** @param {string} locale @param {string} skeleton */
function patternFor(locale, skeleton) {
    const generator = call("udatpg_open", localeId(locale));
    const wanted = textArguments(skeleton);
    const pattern = readText((...room) =>
        call("udatpg_getBestPatternWithOptions", generator, ...wanted, MATCH_HOUR_LENGTH, ...room),
    );
    functions().udatpg_close(generator);
    return pattern;
}

/** @param {number} formatter @param {any} date @returns {{ type: string, value: string }[]} */
function formatToParts(formatter, date = Date.now()) {
    const time = new Date(Number(date)).getTime();
    if (Number.isNaN(time)) {
        throw new RangeError("Invalid time value");
    }
    const fields = call("ufieldpositer_open");
    const text = readText((...room) =>
        call("udat_formatForFields", formatter, time, ...room, fields),
    );
    const [start, end] = [new Int32Array(1), new Int32Array(1)];
    const parts = [];
    let at = 0;
    for (
        let field;
        (field = functions().ufieldpositer_next(fields, start, end)) >= 0;
        at = end[0]
    ) {
        const type = Object.entries(PART_TYPES).find(([, numbers]) => numbers.includes(field))?.[0];
        parts.push({ type: "literal", value: text.slice(at, start[0]) });
        parts.push({ type: type ?? "unknown", value: text.slice(start[0], end[0]) });
    }
    functions().ufieldpositer_close(fields);
    return [...parts, { type: "literal", value: text.slice(at) }].filter(({ value }) => value);
}

/** @param {string} locale @param {Options} options @param {(keyof HALVES)[]} needed @param {(keyof HALVES)[]} usual */
function dateFormatter(locale, options, needed = ["date", "time"], usual = ["date"]) {
    const cycle = options.hour12 === undefined ? options.hourCycle : options.hour12 ? "h12" : "h23";
    const hour = choose({ hourCycle: cycle }, "hourCycle", {
        h11: "K",
        h12: "h",
        h23: "H",
        h24: "k",
    });
    const styles = [choose(options, "timeStyle", STYLES), choose(options, "dateStyle", STYLES)];
    const isStyled = styles.some((style) => style !== undefined);
    const skeleton = isStyled
        ? ""
        : skeletonOf(options, needed, usual).replaceAll("j", hour ?? "j");
    const tag = isStyled && cycle && !locale.includes("-u-") ? `${locale}-u-hc-${cycle}` : locale;
    const zone = timeZoneOf(options);
    const formatter = shared(["date", tag, zone, skeleton, ...styles], () => {
        const form = isStyled ? styles.map((style) => style ?? NO_STYLE) : [BY_PATTERN, BY_PATTERN];
        const pattern = isStyled ? [null, 0] : textArguments(patternFor(tag, skeleton));
        return call("udat_open", ...form, localeId(tag), ...textArguments(zone), ...pattern);
    });
    /** @param {unknown} date */
    const toParts = (date) => formatToParts(formatter, date);
    // V8 turns the narrow space before AM and PM into a plain one, as programs have come to expect.
    /** @param {unknown} date */
    const format = (date) =>
        toParts(date)
            .map(({ value }) => value)
            .join("")
            .replaceAll("\u202f", " ");
    return { format, toParts, zone };
}

/** In the order of URelativeDateTimeUnit. */
const UNITS = ["year", "quarter", "month", "week", "day", "hour", "minute", "second"];
const UDISPCTX_CAPITALIZATION_NONE = 256;

/** @param {string} locale @param {Options} options */
function relativeFormatter(locale, options) {
    const width = choose(options, "style", WIDTHS) ?? 0;
    const formatter = shared(["relative", locale, width], () =>
        call("ureldatefmt_open", localeId(locale), null, width, UDISPCTX_CAPITALIZATION_NONE),
    );
    const name = options.numeric === "auto" ? "ureldatefmt_format" : "ureldatefmt_formatNumeric";
    return (/** @type {unknown} */ value, /** @type {string} */ unit) => {
        const index = UNITS.indexOf(`${unit}`.replace(/s$/, ""));
        if (index < 0) {
            throw new RangeError(`Invalid unit argument for format() '${unit}'`);
        }
        return readText((...room) => call(name, formatter, Number(value), index, ...room));
    };
}

module.exports = { dateFormatter, relativeFormatter };
