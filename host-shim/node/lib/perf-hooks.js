// The perf_hooks module and the `performance` global: the clock, marks and measures.
const { now } = require("./loop.js");
const { complete } = require("./module/lacking.js");

class PerformanceEntry {
    /** @param {string} entryType @param {unknown} name @param {number} startTime @param {number} duration @param {unknown} detail */
    constructor(entryType, name, startTime, duration, detail = null) {
        this.name = `${name}`;
        this.entryType = entryType;
        this.startTime = startTime;
        this.duration = duration;
        this.detail = detail;
    }

    toJSON() {
        return { ...this };
    }
}

/** @type {PerformanceEntry[]} */
let entries = [];
/** The time of the latest mark of each name. @type {Map<string, number>} */
const marks = new Map();

/** @param {any} mark A name or a time. @returns {number | undefined} */
function timeOf(mark) {
    if (typeof mark === "string" && !marks.has(mark)) {
        throw new DOMException(`The "${mark}" performance mark has not been set`, "SyntaxError");
    }
    return marks.get(mark) ?? mark;
}

/** @param {string | undefined} name @param {string | undefined} type @returns {(entry: PerformanceEntry) => boolean} */
const matching = (name, type) => (entry) =>
    (name ?? entry.name) === entry.name && (type ?? entry.entryType) === entry.entryType;

/** @param {string} [name] @param {string} [type] */
const find = (name, type) =>
    entries.filter(matching(name, type)).sort((a, b) => a.startTime - b.startTime);

/** @param {string | undefined} name @param {string} type */
function clear(name, type) {
    const isMatch = matching(name, type);
    entries = entries.filter((entry) => !isMatch(entry));
}

const performance = complete("performance", {
    now,
    timeOrigin: Date.now() - now(),
    /** @param {unknown} name @param {{ startTime?: number, detail?: unknown }} [options] */
    mark(name, options) {
        const entry = new PerformanceEntry(
            "mark",
            name,
            options?.startTime ?? now(),
            0,
            options?.detail,
        );
        marks.set(entry.name, entry.startTime);
        entries.push(entry);
        return entry;
    },
    /** @param {unknown} name @param {any} [first] A mark, or options. @param {unknown} [last] */
    measure(name, first, last) {
        const {
            start,
            end = last,
            duration,
            detail,
        } = typeof first === "object" ? (first ?? {}) : { start: first };
        const given = timeOf(start);
        const until =
            timeOf(end) ??
            (given !== undefined && duration !== undefined ? given + duration : now());
        const since = given ?? (duration === undefined ? 0 : until - duration);
        entries.push(new PerformanceEntry("measure", name, since, until - since, detail));
        return entries.at(-1);
    },
    /** @param {string} [name] */
    clearMarks(name) {
        clear(name, "mark");
        (name === undefined ? [...marks.keys()] : [name]).forEach((each) => marks.delete(each));
    },
    clearMeasures: (/** @type {string | undefined} */ name) => clear(name, "measure"),
    getEntries: () => find(),
    getEntriesByName: find,
    getEntriesByType: (/** @type {string} */ type) => find(undefined, type),
});

module.exports = { PerformanceEntry, performance };
