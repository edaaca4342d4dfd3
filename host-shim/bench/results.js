// Turns samples into the report that --json saves, and compares it with a saved one.
const std = require("qjs:std");
const { usageFailure } = require("./failure.js");
const { readText } = require("./files.js");
const native = require("./native.js");
const { median, speedup, summarize } = require("./statistics.js");

/**
 * @typedef {import("./statistics.js").Summary} Summary
 * @typedef {import("./statistics.js").Speedup} Speedup
 * @typedef {{ first_run: Speedup, processor: Speedup | null, steady: Speedup | null }} Comparison
 *
 * @typedef {object} Result
 * @property {string} name
 * @property {Summary} first_run_ms
 * @property {Summary} [processor_ms] A file that the first release saved has none.
 * @property {Summary | null} steady_ms
 * @property {number[]} warm_up_ms
 * @property {string | null} note
 * @property {number | null} compile_ms
 * @property {number | null} code_bytes
 * @property {number} peak_memory_bytes
 * @property {Comparison | null} against_base
 * @property {Comparison | null} against_saved
 *
 * @typedef {{ file: string, output_checksum: string, results: Result[] }} Script
 * @typedef {ReturnType<typeof newReport>} Report
 */

const FORMAT = 1;

/** @param {import("./settings.js").Contestant[]} contestants */
function newReport(contestants) {
    const processor = std.loadFile("/proc/cpuinfo")?.match(/^model name\s*: (.*)/m)?.[1] ?? null;
    return {
        format: FORMAT,
        reheat: native.version,
        date: new Date().toISOString(),
        machine: { architecture: native.architecture, processor },
        environment: Object.fromEntries(
            Object.entries(std.getenviron()).filter(([name]) =>
                /^REHEAT_(TIERS|OPTIONS)$/.test(name),
            ),
        ),
        contestants,
        scripts: /** @type {Script[]} */ ([]),
        refused: /** @type {{ file: string, reason: string }[]} */ ([]),
    };
}

/** @param {Result} base @param {Result} other @returns {Comparison} */
function compare(base, other) {
    const [baseSteady, otherSteady] = [base.steady_ms, other.steady_ms];
    return {
        first_run: speedup(base.first_run_ms.samples, other.first_run_ms.samples),
        processor:
            base.processor_ms && other.processor_ms
                ? speedup(base.processor_ms.samples, other.processor_ms.samples)
                : null,
        steady: baseSteady && otherSteady && speedup(baseSteady.samples, otherSteady.samples),
    };
}

/** The median time of each pass that at least half of the processes reached. @param {number[][]} runs */
function warmUpCurve(runs) {
    const length = Math.floor(median(runs.map((passes) => passes.length)));
    return Array.from({ length }, (_, pass) =>
        median(runs.flatMap((passes) => passes.slice(pass, pass + 1))),
    );
}

/** @param {number[]} passes */
const steadyTime = (passes) => median(passes.slice(passes.length >> 1));

/** @param {import("./measure.js").Samples} samples @returns {Result} */
function summarizeSamples({ contestant, note, passes, ...samples }) {
    return {
        name: contestant.name,
        first_run_ms: summarize(samples.processMs),
        processor_ms: summarize(samples.processorMs),
        steady_ms: note ? null : summarize(passes.map(steadyTime)),
        warm_up_ms: note ? [] : warmUpCurve(passes),
        note,
        compile_ms: samples.compileMs,
        code_bytes: samples.codeBytes,
        peak_memory_bytes: median(samples.peakBytes),
        against_base: null,
        against_saved: null,
    };
}

/**
 * @param {string} file
 * @param {{ outputChecksum: string, entries: import("./measure.js").Samples[] }} measured
 * @returns {Script}
 */
function summarizeScript(file, { outputChecksum, entries }) {
    const results = entries.map(summarizeSamples);
    for (const result of results.slice(1)) {
        result.against_base = compare(results[0], result);
    }
    return { file, output_checksum: outputChecksum, results };
}

/** @param {any} summary */
const hasSamples = (summary) =>
    summary.samples.length > 0 && summary.samples.every((/** @type {any} */ ms) => ms > 0);

/** @param {Script} script */
const isComparable = ({ file, results }) =>
    typeof file === "string" &&
    results.every(
        ({ first_run_ms, processor_ms, steady_ms }) =>
            hasSamples(first_run_ms) &&
            [processor_ms, steady_ms].every((summary) => !summary || hasSamples(summary)),
    );

/** @param {string} path @returns {Report} */
function loadReport(path) {
    const text = readText(path);
    let report;
    try {
        report = JSON.parse(text.replace(/^\uFEFF/, ""));
        if (report.format === FORMAT && report.scripts.every(isComparable)) {
            return report;
        }
    } catch {
        // Whatever is wrong with its shape, the answer is the same.
    }
    if (report?.format > FORMAT) {
        throw usageFailure(`'${path}' has format ${report.format}; this reheat reads ${FORMAT}`);
    }
    throw usageFailure(`'${path}' does not hold results from reheat bench --json`);
}

/**
 * Fills in against_saved. Returns why it could not, or null.
 * @param {Script} script
 * @param {Report} saved
 * @returns {{ reason: string, isRefusal: boolean } | null}
 */
function compareWithSaved(script, saved) {
    /** @param {string} path */
    const plain = (path) => path.replace(/^(\.\/)+/, "");
    const earlier = saved.scripts.find(({ file }) => plain(file) === plain(script.file));
    if (!earlier) {
        return { reason: "the saved run does not have this script", isRefusal: false };
    }
    if (earlier.output_checksum !== script.output_checksum) {
        const reason = "the output differs from the saved run's, so the two are not compared";
        return { reason, isRefusal: true };
    }
    for (const result of script.results) {
        const before = earlier.results.find(({ name }) => name === result.name);
        result.against_saved = before ? compare(before, result) : null;
    }
    return script.results.some((result) => result.against_saved)
        ? null
        : { reason: "the saved run has none of these names", isRefusal: false };
}

module.exports = { compareWithSaved, loadReport, newReport, summarizeScript };
