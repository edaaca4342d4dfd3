// The report for a terminal.
const { notesOf, printable, tablesOf } = require("./format.js");

const LEGEND = `first run: median time of a fresh process, start-up and compilation included
processor: the same runs' time in user and system mode, over all threads
steady:    median time of a pass once the script has been repeated in one process
`;

/** @param {string[][]} table */
function alignColumns(table) {
    const rows = table.map((row) => row.map(printable));
    const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
    /** @type {(cell: string, column: number) => string} */
    const pad = (cell, column) => cell.padEnd(widths[column]);
    return rows.map((row) => `  ${row.map(pad).join("   ").trimEnd()}\n`).join("");
}

/** @param {import("./results.js").Script} script */
function renderTables(script) {
    const runs = script.results[0].first_run_ms.samples.length;
    const notes = notesOf(script).map((note) => `  ${printable(note)}\n`);
    const blocks = [...tablesOf(script).map(alignColumns), ...notes];
    return `${printable(script.file)} (${runs} runs each)\n${blocks.join("\n")}\n`;
}

module.exports = { LEGEND, renderTables };
