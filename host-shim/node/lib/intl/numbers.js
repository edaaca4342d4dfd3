// Writes numbers by a locale's rules. Each function returns what does the work.
const { call, choose, localeId, readText, shared, textArguments } = require("./icu.js");

/** @typedef {Record<string, any>} Options */

/** @param {Options} options @param {string} name @param {number} least @param {number} most */
function digits(options, name, least, most) {
    if (options[name] !== undefined && !(options[name] >= least && options[name] <= most)) {
        throw new RangeError(`${name} value is out of range.`);
    }
    return options[name] === undefined ? undefined : Math.floor(options[name]);
}

/** @param {string} mark @param {number} least @param {number} most */
function digitPattern(mark, least, most) {
    if (least > most) {
        throw new RangeError("The maximum number of digits is out of range.");
    }
    return mark.repeat(least) + "#".repeat(most - least);
}

/** @param {Options} options */
function precisionOf(options) {
    const fewest = digits(options, "minimumSignificantDigits", 1, 21);
    const most = digits(options, "maximumSignificantDigits", 1, 21);
    if (fewest || most) {
        return digitPattern("@", fewest ?? 1, most ?? 21);
    }
    const min = digits(options, "minimumFractionDigits", 0, 100);
    const max = digits(options, "maximumFractionDigits", 0, 100);
    const isCurrency = options.style === "currency";
    if (min === undefined && max === undefined && (isCurrency || options.notation === "compact")) {
        return "";
    }
    const [usualMin, usualMax] = isCurrency ? [2, 2] : [0, options.style === "percent" ? 0 : 3];
    const least = min ?? Math.min(usualMin, max ?? usualMin);
    return `.${digitPattern("0", least, max ?? Math.max(usualMax, least))}`;
}

/** @param {Options} options */
function styleOf(options) {
    const style = choose(options, "style", {
        decimal: "",
        percent: "percent scale/100",
        currency: "currency",
        unit: "unit",
    });
    if (style !== "currency" && style !== "unit") {
        return style;
    }
    if (!/^[a-z-]+$/i.test(options[style] ?? "")) {
        throw new TypeError(`A valid ${style} is required with ${style} style.`);
    }
    const widths = {
        symbol: "short",
        narrowSymbol: "narrow",
        code: "iso-code",
        name: "full-name",
        short: "short",
        narrow: "narrow",
        long: "full-name",
    };
    const name = style === "unit" ? options.unit : options.currency.toUpperCase();
    return `${style}/${name} unit-width-${choose(options, `${style}Display`, widths) ?? "short"}`;
}

const ROUNDINGS = {
    ceil: "ceiling",
    floor: "floor",
    expand: "up",
    trunc: "down",
    halfExpand: "half-up",
    halfTrunc: "half-down",
    halfEven: "half-even",
};

/** In ICU's language of number skeletons. @param {Options} options */
function skeletonOf(options) {
    const compact = `compact-${options.compactDisplay === "long" ? "long" : "short"} group-min2`;
    const notation = choose(options, "notation", {
        standard: "",
        scientific: "scientific",
        engineering: "engineering",
        compact,
    });
    const sign =
        choose(options, "signDisplay", {
            auto: "",
            always: "-always",
            exceptZero: "-except-zero",
            negative: "-negative",
            never: "-never",
        }) ?? "";
    const isAccounting = options.currencySign === "accounting" && sign !== "-never";
    const groups = {
        false: "group-off",
        min2: "group-min2",
        always: "group-on-aligned",
        true: "group-on-aligned",
        auto: "",
    };
    const grouping = choose(options, "useGrouping", groups);
    return [
        styleOf(options),
        precisionOf(options),
        grouping ? notation?.replace(" group-min2", "") : notation,
        grouping,
        isAccounting ? `sign-accounting${sign}` : sign && `sign${sign}`,
        `integer-width/*${"0".repeat(digits(options, "minimumIntegerDigits", 1, 21) ?? 1)}`,
        `rounding-mode-${choose(options, "roundingMode", ROUNDINGS) ?? "half-up"}`,
    ]
        .filter(Boolean)
        .join(" ");
}

/** @param {string} locale @param {Options} options @returns {(value: any) => string} */
function numberFormatter(locale, options) {
    const skeleton = skeletonOf(options);
    return shared(["number", locale, skeleton], () => {
        const formatter = call(
            "unumf_openForSkeletonAndLocale",
            ...textArguments(skeleton),
            localeId(locale),
        );
        const result = call("unumf_openResult");
        return (value) => {
            if (typeof value === "bigint") {
                call("unumf_formatDecimal", formatter, `${value}`, -1, result);
            } else {
                call("unumf_formatDouble", formatter, Number(value), result);
            }
            return readText((...room) => call("unumf_resultToString", result, ...room));
        };
    });
}

/** @param {string} locale @param {Options} options */
function pluralChooser(locale, options) {
    const type = choose(options, "type", { cardinal: 0, ordinal: 1 }) ?? 0;
    const rules = shared(["plurals", locale, type], () =>
        call("uplrules_openForType", localeId(locale), type),
    );
    return (/** @type {unknown} */ value) =>
        readText((...room) => call("uplrules_select", rules, Number(value), ...room));
}

module.exports = { numberFormatter, pluralChooser };
