// The Intl global. Packages make its objects as they load, so ICU is opened only when one is used.
const { complete } = require("../module/lacking.js");
const { dateFormatter, relativeFormatter } = require("./dates.js");
const { chooseLocale, toLocales } = require("./icu.js");
const { numberFormatter, pluralChooser } = require("./numbers.js");
const { comparer, listFormatter, segmenter } = require("./text.js");

/**
 * A plain function, since the older of these classes may be called without `new`.
 * @template T
 * @param {string} name
 * @param {(locale: string, options: object) => T} open
 * @param {Record<string, (worker: T, ...args: any[]) => unknown>} methods Each is bound to its object.
 * @param {(worker: () => T) => object} describe The options that the caller need not have given.
 */
function makeClass(name, open, methods, describe) {
    /** @type {WeakMap<object, { settings: object, worker: () => T }>} */
    const states = new WeakMap();
    /** @type {any} */
    const Type = function (/** @type {unknown} */ locales, /** @type {object} */ given) {
        const instance = Object.create((new.target ?? Type).prototype);
        const locale = chooseLocale(locales);
        const options = { ...given };
        /** @type {T | undefined} */
        let worker;
        states.set(instance, {
            settings: { locale, ...options },
            worker: () => (worker ??= open(locale, options)),
        });
        return instance;
    };
    for (const [key, method] of Object.entries(methods)) {
        Object.defineProperty(Type.prototype, key, {
            configurable: true,
            get() {
                const worker = states.get(this)?.worker;
                return (/** @type {unknown[]} */ ...args) =>
                    method(/** @type {any} */ (worker)(), ...args);
            },
        });
    }
    Type.prototype.resolvedOptions = function () {
        const { settings, worker } = /** @type {any} */ (states.get(this));
        return { locale: settings.locale, ...describe(worker), ...settings };
    };
    Object.defineProperty(Type.prototype, Symbol.toStringTag, { value: `Intl.${name}` });
    Type.supportedLocalesOf = toLocales;
    complete(`Intl.${name}.prototype`, Type.prototype);
    return Object.defineProperty(Type, "name", { value: name });
}

/** @param {ReturnType<ReturnType<typeof segmenter>>} segments */
const asSegments = (segments) => ({
    [Symbol.iterator]: () => segments.values(),
    containing: (at = 0) =>
        segments.find(({ index, segment }) => at >= index && at < index + segment.length),
});

/** @type {(worker: Function, ...args: unknown[]) => unknown} */
const apply = (worker, ...args) => worker(...args);

module.exports = complete("Intl", {
    Collator: makeClass(
        "Collator",
        comparer,
        { compare: (compare, a, b) => compare(`${a}`, `${b}`) },
        () => ({
            usage: "sort",
            sensitivity: "variant",
            ignorePunctuation: false,
            collation: "default",
            numeric: false,
            caseFirst: "false",
        }),
    ),
    DateTimeFormat: makeClass(
        "DateTimeFormat",
        dateFormatter,
        {
            format: ({ format }, date) => format(date),
            formatToParts: ({ toParts }, date) => toParts(date),
        },
        (worker) => ({ calendar: "gregory", timeZone: worker().zone }),
    ),
    ListFormat: makeClass("ListFormat", listFormatter, { format: apply }, () => ({
        type: "conjunction",
        style: "long",
    })),
    NumberFormat: makeClass("NumberFormat", numberFormatter, { format: apply }, () => ({
        style: "decimal",
    })),
    PluralRules: makeClass("PluralRules", pluralChooser, { select: apply }, () => ({
        type: "cardinal",
    })),
    RelativeTimeFormat: makeClass(
        "RelativeTimeFormat",
        relativeFormatter,
        { format: apply },
        () => ({ style: "long", numeric: "always" }),
    ),
    Segmenter: makeClass(
        "Segmenter",
        segmenter,
        { segment: (split, text) => asSegments(split(`${text}`)) },
        () => ({ granularity: "grapheme" }),
    ),
    getCanonicalLocales: toLocales,
    [Symbol.toStringTag]: "Intl",
});
