// Draws the table of console.table.
const { inspect } = require("../util/inspect.js");
const { displayWidth } = require("../util/terminal-text.js");

/** @param {unknown} value @returns {value is Record<string, unknown>} */
const isObject = (value) =>
    value !== null && (typeof value === "object" || typeof value === "function");

/** @param {unknown} value */
function showCell(value) {
    const isWide = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isWide ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
}

/** The heading, and then the rows. @param {object} data @param {string[]} [chosen] */
function tabulate(data, chosen) {
    if (data instanceof Map) {
        const rows = [...data].map((entry, index) => [index, ...entry].map(showCell));
        return [["(iteration index)", "Key", "Values"], ...rows];
    }
    if (data instanceof Set) {
        const rows = [...data].map((value, index) => [index, value].map(showCell));
        return [["(iteration index)", "Values"], ...rows];
    }
    const entries = Object.entries(data);
    const keys = chosen ?? entries.flatMap(([, item]) => (isObject(item) ? Object.keys(item) : []));
    // An object puts integer keys first, which is the order that Node shows.
    const columns = Object.keys(Object.fromEntries(keys.map((key) => [key, true])));
    const hasValues = !chosen && entries.some(([, item]) => !isObject(item));
    const rows = entries.map(([index, item]) => [
        index,
        ...columns.map((key) =>
            isObject(item) && Object.hasOwn(item, key) ? showCell(item[key]) : "",
        ),
        ...(hasValues ? [isObject(item) ? "" : showCell(item)] : []),
    ]);
    return [["(index)", ...columns, ...(hasValues ? ["Values"] : [])], ...rows];
}

/** @param {object} data @param {string[]} [columns] */
function renderTable(data, columns) {
    const table = tabulate(data, columns);
    const widths = table[0].map((_, i) =>
        table.reduce((most, row) => Math.max(most, displayWidth(row[i])), 0),
    );
    /** @param {string} corners The left, middle and right characters. */
    const rule = ([left, middle, right]) =>
        left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
    const [heading, ...rows] = table.map(
        (row) =>
            `│ ${row.map((cell, i) => cell + " ".repeat(widths[i] - displayWidth(cell))).join(" │ ")} │`,
    );
    return [rule("┌┬┐"), heading, rule("├┼┤"), ...rows, rule("└┴┘")].join("\n");
}

module.exports = { renderTable };
