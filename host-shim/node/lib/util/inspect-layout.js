// Breaks the entries of an inspected object into lines. The figures are those that give Node's output.
const { displayWidth, stripEscapes } = require("./terminal-text.js");

/** @typedef {import("./inspect-kinds.js").Inspector} Inspector */
/** @typedef {import("./inspect-kinds.js").Shape} Shape */

const SEPARATOR = ", ";
/** A character's height over its width, for making a block of entries look square. */
const CHARACTER_ASPECT = 2.5;
const MOST_COLUMNS = 15;

/** @param {Inspector} inspector @param {number[]} widths @param {number} entryCount */
function countColumns({ options, indentation }, widths, entryCount) {
    const longest = widths.reduce((most, width) => Math.max(most, width), 0);
    const total = widths.reduce((sum, width) => sum + width + SEPARATOR.length, 0);
    const cell = longest + SEPARATOR.length;
    // One long entry among short ones would leave wide gaps.
    if (cell * 3 + indentation >= options.breakLength || (total / cell <= 5 && longest > 6)) {
        return 1;
    }
    const typical = Math.max(cell - 3 - Math.sqrt(cell - total / entryCount), 1);
    return Math.min(
        Math.round(Math.sqrt(CHARACTER_ASPECT * typical * widths.length) / typical),
        Math.floor((options.breakLength - indentation) / cell),
        Number(options.compact) * 4,
        MOST_COLUMNS,
    );
}

/** Returns rows of several entries, or the entries as they are. @param {Inspector} inspector @param {any} list @param {string[]} entries */
function setInColumns(inspector, list, entries) {
    const cells =
        entries.length > inspector.options.maxArrayLength ? entries.slice(0, -1) : entries;
    const widths = cells.map(displayWidth);
    const columns = countColumns(inspector, widths, entries.length);
    if (columns <= 1) {
        return entries;
    }
    const columnWidths = Array(columns).fill(0);
    widths.forEach(
        (width, i) => (columnWidths[i % columns] = Math.max(columnWidths[i % columns], width)),
    );
    const alignsRight = entries.every(
        (_, i) => typeof list[i] === "number" || typeof list[i] === "bigint",
    );

    const rows = [];
    for (let start = 0; start < cells.length; start += columns) {
        const row = cells.slice(start, start + columns).map((cell, column, { length }) => {
            const padding = " ".repeat(columnWidths[column] - widths[start + column]);
            if (column === length - 1) {
                return alignsRight ? padding + cell : cell;
            }
            return alignsRight ? padding + cell + SEPARATOR : cell + SEPARATOR + padding;
        });
        rows.push(row.join(""));
    }
    return rows.concat(entries.slice(cells.length));
}

/** @param {Inspector} inspector @param {string[]} entries @param {string} base @param {number} used */
function fitsOnOneLine({ options }, entries, base, used) {
    const length = entries.reduce(
        (sum, entry) => sum + (options.colors ? stripEscapes(entry) : entry).length + 1,
        used,
    );
    return length <= options.breakLength && !base.includes("\n");
}

/** The layout of `compact: true`. @param {Inspector} inspector @param {Shape} shape @param {string[]} entries */
function pack(inspector, { base, open, close }, entries) {
    const start = base ? `${open} ${base}` : open;
    if (fitsOnOneLine(inspector, entries, base, 0)) {
        return `${start} ${entries.join(SEPARATOR)} ${close}`;
    }
    const margin = `\n${" ".repeat(inspector.indentation + 2)}`;
    return `${start}${start.length === 1 ? " " : margin}${entries.join(`,${margin}`)} ${close}`;
}

/** @param {Inspector} inspector @param {object} value @param {Shape} shape @param {string[]} entries @param {number} level */
function layOut(inspector, value, shape, entries, level) {
    const { compact } = inspector.options;
    if (compact === true) {
        return pack(inspector, shape, entries);
    }
    const { base, open, close } = shape;
    const start = base ? `${base} ${open}` : open;
    const lines =
        compact && shape.isList && entries.length > 6
            ? setInColumns(inspector, value, entries)
            : entries;
    // Only the innermost `compact` levels of an object may share a line.
    if (compact && lines.length === entries.length && inspector.lastLevel - level < compact) {
        const used = entries.length + inspector.indentation + open.length + base.length + 10;
        if (
            fitsOnOneLine(inspector, lines, base, used) &&
            !lines.some((line) => line.includes("\n"))
        ) {
            return `${start} ${lines.join(SEPARATOR)} ${close}`;
        }
    }
    const margin = `\n${" ".repeat(inspector.indentation)}`;
    return `${start}${margin}  ${lines.join(`,${margin}  `)}${margin}${close}`;
}

module.exports = { layOut };
