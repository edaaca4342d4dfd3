// Makes random patterns, each with subjects that come close to matching it.

/** @typedef {import("../differential/random.js").Random} Random */
/** @typedef {{ source: string, sample: () => string }} Piece The sample often matches the source. */

const NARROW = [..."aaabbbcABkKsS019_ -\n\r\t\xe9\xc9\xb5\xdf\xff\xa0"];
const WIDE = [
    ..."\u017f\u212a\u0178\u039c\u03bc\u03c3\u03c2\u03a3\u1e9e\u2028\u3000\uffff",
    ..."\u{1f600}\u{1f601}\u{10400}\u{10428}",
    "\ud83d",
    "\ude00",
];
const CLASSES = ["\\d", "\\D", "\\w", "\\W", "\\s", "\\S"];
const PROPERTIES = ["\\p{L}", "\\P{L}", "\\p{Lu}", "\\P{Ll}", "\\p{ASCII}", "\\p{Emoji}"];
const ASSERTIONS = ["^", "^", "$", "$", "\\b", "\\B"];
const LOOKS = ["?=", "?!", "?<=", "?<!"];
const MODIFIERS = ["?i:", "?-i:", "?m:", "?s:", "?-ms:"];
/** @type {[string, number, number][]} With the fewest and the most rounds of a sample. */
const QUANTIFIERS = [
    ["*", 0, 3],
    ["*", 0, 30],
    ["+", 1, 3],
    ["+", 1, 30],
    ["?", 0, 1],
    ["?", 0, 1],
    ["{2}", 2, 2],
    ["{0,2}", 0, 3],
    ["{1,3}", 1, 4],
    ["{2,4}", 1, 5],
    ["{2,}", 1, 4],
    ["{0}", 0, 1],
    ["{1}", 1, 1],
    ["{9}", 8, 10],
    ["{9,11}", 8, 12],
    ["{0,14}", 12, 15],
];

export class PatternGenerator {
    #random;
    #alphabet;
    #groupCount = 0;
    #ambiguity = 0;
    flags = "";
    source;
    #sample;

    /** @param {Random} random */
    constructor(random) {
        this.#random = random;
        const pool = random.chance(0.5) ? NARROW : [...NARROW, ...WIDE, ...WIDE];
        this.#alphabet = Array.from({ length: random.between(2, 6) }, () => random.pick(pool));
        const chances = { d: 0.1, g: 0.5, i: 0.3, m: 0.3, s: 0.2, y: 0.1 };
        for (const [flag, chance] of Object.entries(chances)) {
            this.flags += random.chance(chance) ? flag : "";
        }
        this.flags += random.pick(["", "", "", "u", "u", "v"]);
        ({ source: this.source, sample: this.#sample } = this.#alternatives(
            random.between(0, 3),
            1,
        ));
    }

    get #isUnicode() {
        return /[uv]/.test(this.flags);
    }

    #character() {
        return this.#random.pick(this.#random.chance(0.95) ? this.#alphabet : [...NARROW, ...WIDE]);
    }

    /** @param {string} character */
    #escape(character) {
        if (this.#isUnicode) {
            return `\\u{${character.codePointAt(0)?.toString(16)}}`;
        }
        const units = character.split("").map((unit) => unit.charCodeAt(0));
        return units.map((unit) => `\\u${unit.toString(16).padStart(4, "0")}`).join("");
    }

    #classEscape() {
        const random = this.#random;
        return random.pick(this.#isUnicode && random.chance(0.2) ? PROPERTIES : CLASSES);
    }

    #bracket() {
        const random = this.#random;
        const isNegated = random.chance(0.35);
        const members = Array.from({ length: random.between(0, 3) }, () => {
            const ends = [this.#character(), this.#character()]
                .sort()
                .map((end) => this.#escape(end));
            if (this.flags.includes("v") && !isNegated && random.chance(0.2)) {
                return `\\q{${ends.join("")}|${random.pick(["", ends[0]])}}`;
            }
            return random.pick([ends[0], ends[1], ends.join("-"), this.#classEscape()]);
        });
        return `[${isNegated ? "^" : ""}${members.join("")}]`;
    }

    /** @type {(depth: number, weight: number) => Piece} */
    #group(depth, weight) {
        const random = this.#random;
        const kind = random.pick([
            "",
            "",
            "",
            "?:",
            "?:",
            "?:",
            "name",
            "look",
            "look",
            "modifier",
        ]);
        this.#groupCount += kind === "" || kind === "name" ? 1 : 0;
        const prefix =
            {
                name: `?<n${random.between(0, 2)}>`,
                look: random.pick(LOOKS),
                modifier: random.pick(MODIFIERS),
            }[kind] ?? kind;
        const body = this.#alternatives(depth - 1, weight);
        const isSilent = kind === "look" && random.chance(0.6);
        const source = `(${prefix}${body.source})`;
        return {
            source: kind === "look" ? `(?:${source})` : source,
            sample: isSilent ? () => "" : body.sample,
        };
    }

    /** @type {(depth: number, weight: number) => Piece} */
    #atom(depth, weight) {
        const random = this.#random;
        if (depth > 0 && random.chance(0.4)) {
            return this.#group(depth, weight);
        }
        const sample = () => this.#character();
        if (this.#groupCount > 0 && random.chance(0.15)) {
            const reference = random.chance(0.9) ? random.between(1, this.#groupCount) : "k<n0>";
            return { source: `\\${reference}`, sample };
        }
        if (random.chance(0.55)) {
            const character = this.#character();
            return { source: this.#escape(character), sample: () => character };
        }
        return {
            source: random.pick([".", this.#classEscape(), this.#bracket(), this.#bracket()]),
            sample,
        };
    }

    /** @type {(depth: number, weight: number) => Piece} */
    #term(depth, weight) {
        const random = this.#random;
        if (random.chance(0.1)) {
            return { source: random.pick(ASSERTIONS), sample: () => "" };
        }
        if (!random.chance(0.4) || this.#ambiguity > 24) {
            return this.#atom(depth, weight);
        }
        // Many forced rounds of what may be empty are exponential, however short the subject is.
        const [quantifier, fewest, most] = random.pick(QUANTIFIERS);
        const isLong = fewest > 2 || (fewest > 0 && weight > 4);
        this.#ambiguity += weight;
        const atom = this.#atom(isLong ? 0 : depth, weight * 4);
        return {
            source: atom.source + quantifier + (random.chance(0.3) ? "?" : ""),
            sample: () =>
                Array.from({ length: random.between(fewest, most) }, atom.sample).join(""),
        };
    }

    /** @type {(depth: number, weight: number) => Piece} The weight grows inside each loop. */
    #alternatives(depth, weight) {
        const random = this.#random;
        const alternatives = Array.from({ length: random.pick([1, 1, 1, 2, 2, 3]) }, () =>
            Array.from({ length: random.pick([0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 5]) }, () =>
                this.#term(depth, weight),
            ),
        );
        this.#ambiguity += weight > 1 ? (alternatives.length - 1) * weight : 0;
        return {
            source: alternatives
                .map((terms) => terms.map((term) => term.source).join(""))
                .join("|"),
            sample: () =>
                random
                    .pick(alternatives)
                    .map((term) => term.sample())
                    .join(""),
        };
    }

    /** The more ways there are to backtrack, the shorter it is. */
    subject() {
        const random = this.#random;
        const noise = () =>
            Array.from({ length: random.pick([0, 0, 1, 2, 5]) }, () => this.#character()).join("");
        const padding = () =>
            random.chance(0.15) ? random.pick(["~", "~\u4e00"]).repeat(random.between(5, 40)) : "";
        const text =
            padding() +
            noise() +
            this.#sample() +
            noise() +
            (random.chance(0.3) ? this.#sample() : "");
        const longest =
            this.#ambiguity <= 2 ? 160 : this.#ambiguity <= 4 ? 32 : this.#ambiguity <= 12 ? 10 : 5;
        return (random.chance(0.1) ? text.toUpperCase() : text).slice(0, longest);
    }
}
