// Prints the table of docs/performance.md and draws its chart, from the yardstick's --json files.
//
// usage: node bench/report.mjs CHART.svg SAMPLES.json...
import { readFileSync, writeFileSync } from "node:fs";

/** @typedef {"steady_ms" | "cold_ms" | "peak_kb"} Measure */
/** @typedef {Record<string, Record<Measure, number>>} Workload a sample for each engine */

const SUITES = {
    modern: "Modern libraries",
    features: "Language features",
    internals: "Libraries' internals",
    octane: "Octane",
    libraries: "Older libraries",
    patterns: "Idioms",
};
// Each gains so much more than the rest of its suite that it would carry the mean.
const OUTLIERS = ["marked", "with"];
const ENGINES = ["reheat", "node"];
/** @type {Measure[]} */
const MEASURES = ["steady_ms", "cold_ms", "peak_kb"];
const SERIES = [
    { engine: "reheat", label: "Reheat", colour: "#d9480f" },
    { engine: "node", label: "Node", colour: "#868e96" },
];
const CHART = { width: 720, left: 120, top: 44, row: 20, bar: 7, decade: 185 };

/**
 * The geometric mean of the speed-ups over the stock engine, or of the multiples of its memory.
 * @param {Workload[]} workloads
 * @param {string} engine
 * @param {Measure} measure
 */
function ratio(workloads, engine, measure) {
    let sum = 0;
    for (const workload of workloads) {
        sum += Math.log(workload[engine][measure] / workload.stock[measure]);
    }
    return Math.exp((measure === "peak_kb" ? sum : -sum) / workloads.length);
}

/** @param {number} value */
function figure(value) {
    return value.toFixed(value >= 99.95 ? 0 : value >= 0.995 ? 1 : 2);
}

/**
 * @param {string} name
 * @param {Workload[]} workloads
 */
function tableRow(name, workloads) {
    const figures = MEASURES.flatMap((measure) =>
        ENGINES.map((engine) => figure(ratio(workloads, engine, measure))),
    );
    const mark = workloads.length > 1 ? "**" : "";
    return `| ${[name, ...figures].map((cell) => mark + cell + mark).join(" | ")} |`;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} words
 * @param {string} attributes
 */
function text(x, y, words, attributes) {
    const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`;
}

/** @param {[string, Workload][]} rows */
function chart(rows) {
    const { width, left, top, row, bar, decade } = CHART;
    const bottom = top + rows.length * row;
    const parts = [
        `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bottom + 8}"` +
            ` font-family="sans-serif" font-size="12">`,
        `<rect width="100%" height="100%" fill="white"/>`,
        text(left, 16, "Steady speed over the stock engine, on a logarithmic scale", ""),
    ];
    for (const power of [0, 1, 2, 3]) {
        const x = left + power * decade;
        parts.push(`<path d="M${x} ${top - 4}V${bottom}" stroke="#dee2e6"/>`);
        parts.push(text(x, top - 8, `${10 ** power}x`, `text-anchor="middle"`));
    }
    for (const [place, { engine, label, colour }] of SERIES.entries()) {
        parts.push(text(width - 120 + place * 60, 16, label, `fill="${colour}" font-weight="bold"`));
        for (const [index, [, workload]] of rows.entries()) {
            const length = Math.round(Math.log10(ratio([workload], engine, "steady_ms")) * decade);
            const y = top + index * row + (place + 0.5) * bar;
            parts.push(`<path d="M${left} ${y}h${length}" stroke="${colour}" stroke-width="${bar}"/>`);
        }
    }
    for (const [index, [name]] of rows.entries()) {
        parts.push(text(left - 8, top + index * row + 11, name, `text-anchor="end"`));
    }
    return `${parts.join("\n")}\n</svg>\n`;
}

const [chartPath, ...samplePaths] = process.argv.slice(2);
if (!chartPath?.endsWith(".svg") || samplePaths.length === 0) {
    console.error("usage: node bench/report.mjs CHART.svg SAMPLES.json...");
    process.exit(2);
}
/** @type {Record<string, Record<string, Workload>>} */
const samples = Object.assign({}, ...samplePaths.map((path) => JSON.parse(readFileSync(path, "utf8"))));
const measured = Object.entries(SUITES).filter(([suite]) => suite in samples);
for (const [suite, title] of measured) {
    for (const [name, workload] of Object.entries(samples[suite])) {
        console.log(tableRow(name, [workload]));
    }
    const typical = Object.entries(samples[suite]).filter(([name]) => !OUTLIERS.includes(name));
    console.log(tableRow(title, typical.map(([, workload]) => workload)));
}
writeFileSync(chartPath, chart(measured.flatMap(([suite]) => Object.entries(samples[suite]))));
