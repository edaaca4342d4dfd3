// Writes figures as text, and lays out the rows that the terminal and the page share.

/** @typedef {import("./results.js").Script} Script */
/** @typedef {import("./results.js").Comparison} Comparison */

const ABSENT = "-";

/** Three significant digits, without an exponent. @param {number} value */
function formatNumber(value) {
    const decimals = value > 0 ? 2 - Math.floor(Math.log10(value)) : 0;
    return value.toFixed(Math.min(3, Math.max(0, decimals)));
}

/** @param {import("./statistics.js").Summary | null} summary */
function formatTime(summary) {
    if (!summary) {
        return ABSENT;
    }
    const [median, low, high] = [summary.median, summary.low, summary.high].map(formatNumber);
    return `${median} ms [${low}, ${high}]`;
}

/** @param {import("./statistics.js").Speedup | null} speedup */
function formatSpeedup(speedup) {
    if (!speedup) {
        return ABSENT;
    }
    const { ratio, verdict } = speedup;
    if (verdict === "no clear difference") {
        return verdict;
    }
    return `${formatNumber(verdict === "faster" ? ratio : 1 / ratio)}x ${verdict}`;
}

/** @param {number | null} bytes */
function formatBytes(bytes) {
    if (bytes === null) {
        return ABSENT;
    }
    const [unit, size] = bytes >= 2 ** 20 ? ["MiB", 2 ** 20] : ["KiB", 2 ** 10];
    return `${formatNumber(bytes / size)} ${unit}`;
}

/** Control characters in a name must not drive the terminal. @param {string} text */
const printable = (text) =>
    text.replace(/\p{Cc}/gu, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}`);

/** The tables of one script, each with its heading row first. @param {Script} script */
function tablesOf({ results }) {
    const against = `vs ${results[0].name}`;
    const times = results.map(({ name, first_run_ms, steady_ms, against_base }) => [
        name,
        formatTime(first_run_ms),
        against_base ? formatSpeedup(against_base.first_run) : "",
        formatTime(steady_ms),
        against_base ? formatSpeedup(against_base.steady) : "",
    ]);
    const costs = results.map(({ name, compile_ms, code_bytes, peak_memory_bytes, ...result }) => [
        name,
        formatTime(result.processor_ms ?? null),
        result.against_base ? formatSpeedup(result.against_base.processor) : "",
        compile_ms === null ? ABSENT : `${formatNumber(compile_ms)} ms`,
        formatBytes(code_bytes),
        formatBytes(peak_memory_bytes),
    ]);
    const changes = results.map(({ name, against_saved }) => [
        name,
        formatSpeedup(against_saved?.first_run ?? null),
        formatSpeedup(against_saved?.steady ?? null),
    ]);
    const tables = [
        [["", "first run [95% CI]", against, "steady [95% CI]", against], ...times],
        [["", "processor [95% CI]", against, "compile time", "code size", "peak memory"], ...costs],
    ];
    if (results.some((result) => result.against_saved)) {
        tables.push([["", "first run vs saved", "steady vs saved"], ...changes]);
    }
    return tables;
}

/** @param {Script} script */
function notesOf({ results }) {
    return [...new Set(results.flatMap(({ note }) => note ?? []))].map((note) => {
        const names = results.filter((result) => result.note === note).map(({ name }) => name);
        return `No steady time for ${names.join(", ")}: ${note}.`;
    });
}

module.exports = { formatNumber, formatSpeedup, notesOf, printable, tablesOf };
