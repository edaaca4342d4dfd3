// Only results that are the same in every recent release of ICU.
const NAMES = ["f10", "f2", "B", "a", "é", "E", "z", "_x", "ä"];
const DATE = new Date(Date.UTC(2024, 1, 3, 16, 5, 6));
const UTC = { timeZone: "UTC" };
const sorted = (...args) => NAMES.toSorted((a, b) => a.localeCompare(b, ...args)).join(" ");
const number = (options, value = 1234.5678) => value.toLocaleString("en-US", options);

require("./show-each.js")({
    compare: () => [sorted("en"), sorted("sv"), sorted("en", { numeric: true }), sorted("en-u-kn")],
    usual: () => ["a".localeCompare("B"), "b".localeCompare("a"), "e\u0301".localeCompare("é")],
    sensitivity: () =>
        ["base", "accent", "case"].map((sensitivity) =>
            ["A", "á"].map((each) => "a".localeCompare(each, "en", { sensitivity })),
        ),
    collator: () =>
        NAMES.toSorted(new Intl.Collator("de", { caseFirst: "upper" }).compare).join(" "),
    badLocale: () => "a".localeCompare("b", "not a locale"),
    badOption: () => "a".localeCompare("b", "en", { sensitivity: "some" }),
    numbers: () => [
        number({}),
        (1234.5).toLocaleString("de"),
        number({}, 10n ** 20n),
        number({}, -0),
        number({}, NaN),
        [1e3, 2e3].toLocaleString("en"),
    ],
    digits: () => [
        number({ maximumFractionDigits: 0 }, 2.5),
        number({ minimumFractionDigits: 5, useGrouping: false }),
        number({ maximumSignificantDigits: 2 }),
        number({ minimumIntegerDigits: 2, signDisplay: "always" }, 7),
    ],
    styles: () => [
        number({ style: "percent" }, 0.256),
        number({ style: "currency", currency: "JPY" }),
        number({ style: "unit", unit: "kilobyte" }),
        number({ notation: "compact" }),
    ],
    dates: () => [
        DATE.toLocaleString("en-US", UTC),
        DATE.toLocaleDateString("de", UTC),
        DATE.toLocaleTimeString("en-US", {
            timeZone: "Asia/Tokyo",
            hour12: false,
            second: "2-digit",
            minute: "2-digit",
        }),
        DATE.toLocaleDateString("en-US", {
            ...UTC,
            weekday: "long",
            month: "short",
            day: "numeric",
        }),
        DATE.toLocaleString("sv", UTC),
        new Intl.DateTimeFormat("en-US", { ...UTC, dateStyle: "long" }).format(DATE),
        new Date(NaN).toLocaleString(),
    ],
    parts: () => new Intl.DateTimeFormat("en-US", UTC).formatToParts(DATE),
    badZone: () => DATE.toLocaleString("en", { timeZone: "Nowhere/Town" }),
    segments: () => [...new Intl.Segmenter().segment("e\u0301👨‍👩‍👧🇸🇪")].map(({ index }) => index),
    words: () => [
        new Intl.PluralRules("en", { type: "ordinal" }).select(22),
        new Intl.ListFormat("en", { type: "disjunction" }).format(["a", "b", "c"]),
        new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-1, "days"),
    ],
    decoders: () =>
        Object.entries({
            shift_jis: "82a0",
            gbk: "c4e3",
            "koi8-r": "c1c2",
            latin2: "b1",
            "utf-16be": "00e9",
        }).map(([label, hex]) => {
            const decoder = new TextDecoder(label);
            const [first, second] = Buffer.from(hex, "hex");
            const rest = second === undefined ? undefined : Uint8Array.of(second);
            return (
                decoder.encoding +
                decoder.decode(Uint8Array.of(first), { stream: true }) +
                decoder.decode(rest)
            );
        }),
    unknownEncoding: () => new TextDecoder("absent"),
});
