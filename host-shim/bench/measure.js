// Measures one script under every contestant.
const os = require("qjs:os");
const std = require("qjs:std");
const { Failure, scriptFailure, usageFailure } = require("./failure.js");
const { readBytes, readText, writeText } = require("./files.js");
const { SHORTEST_MS, makeHarness, readPasses } = require("./harness.js");
const native = require("./native.js");
const { showProgress } = require("./progress.js");
const { FEWEST_RUNS } = require("./settings.js");

/**
 * @typedef {import("./settings.js").Contestant} Contestant
 *
 * @typedef {object} Samples What was seen of one contestant.
 * @property {Contestant} contestant
 * @property {number | null} compileMs
 * @property {number | null} codeBytes
 * @property {number[]} processMs
 * @property {number[]} processorMs
 * @property {number[]} peakBytes
 * @property {number[][]} passes For each repeating process, the time of each pass.
 * @property {string | null} note Why there are no passes.
 */

const USUAL_RUNS = 10;
const SLOW_ROUND_MS = 1500;

/** @param {string} text */
function checksum(text) {
    let hash = 0x811c9dc5;
    for (let i = 0; i < text.length; i++) {
        hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
    }
    return `fnv1a:${(hash >>> 0).toString(16).padStart(8, "0")}`;
}

/** @param {string | undefined} line Bytes, as readBytes gives them. */
function quoteLine(line) {
    if (line === undefined) {
        return "nothing";
    }
    try {
        line = decodeURIComponent(escape(line));
    } catch {
        // It is not UTF-8, so each byte is shown as a character.
    }
    return JSON.stringify(line.length > 200 ? `${line.slice(0, 200)}...` : line);
}

/**
 * Adds a setting to REHEAT_OPTIONS, which reaches reheat and any host on its library alike.
 * @template T
 * @param {string} setting
 * @param {() => T} work
 */
function withOption(setting, work) {
    const before = std.getenv("REHEAT_OPTIONS");
    std.setenv("REHEAT_OPTIONS", `${before ?? ""} ${setting}`);
    try {
        return work();
    } finally {
        if (before === undefined) {
            std.unsetenv("REHEAT_OPTIONS");
        } else {
            std.setenv("REHEAT_OPTIONS", before);
        }
    }
}

/**
 * Another engine writes none, and a host that ends abruptly may write a part.
 * @param {string} text
 * @returns {{ tiers: Record<string, { compile_ms: number }>, code_bytes: number } | null}
 */
function parseStatistics(text) {
    try {
        return JSON.parse(text);
    } catch {
        return null;
    }
}

class Trial {
    /** @param {string} file @param {Contestant[]} contestants @param {string} scratch */
    constructor(file, contestants, scratch) {
        this.file = file;
        this.scratch = scratch;
        this.baseName = contestants[0].name;
        /** The base's output, which every run must repeat. @type {string | undefined} */
        this.expected = undefined;
        /** @type {Samples[]} */
        this.entries = contestants.map((contestant) => ({
            contestant,
            compileMs: null,
            codeBytes: null,
            processMs: [],
            processorMs: [],
            peakBytes: [],
            passes: [],
            note: null,
        }));
    }

    /** @param {Contestant} contestant @param {string} file */
    launch({ kind, words }, file) {
        const command = kind === "config" ? [os.exePath(), ...words] : words;
        const [output, errors] = [`${this.scratch}/output`, `${this.scratch}/errors`];
        const operand = file.startsWith("-") ? `./${file}` : file;
        const run = native.measure(output, errors, ...command, operand);
        if (run.interruption) {
            throw new Failure("interrupted", 128 + run.interruption);
        }
        return { ...run, output: readBytes(output), errors: std.loadFile(errors) ?? "" };
    }

    /** @param {string} name @param {string} output */
    refuseOutput(name, output) {
        const expectedLines = (this.expected ?? "").split("\n");
        const lines = output.split("\n");
        const mismatch = expectedLines.findIndex((line, index) => line !== lines[index]);
        const index = mismatch < 0 ? expectedLines.length : mismatch;
        const other = name === this.baseName ? "its next run" : `'${name}'`;
        return scriptFailure(
            `${this.file}: the output differs between '${this.baseName}' and ${other}, ` +
                `so the times are not compared\n  line ${index + 1} under '${this.baseName}': ` +
                `${quoteLine(expectedLines[index])}\n  line ${index + 1} under '${name}': ` +
                quoteLine(lines[index]),
        );
    }

    /** Runs the script as it is. @param {Contestant} contestant */
    runChecked(contestant) {
        const run = this.launch(contestant, this.file);
        if (run.status !== 0) {
            const ending = run.status < 0 ? `signal ${-run.status}` : `exit status ${run.status}`;
            const lines = run.errors.trimEnd().split("\n").slice(0, 12);
            const message = `${this.file} failed under '${contestant.name}' with ${ending}`;
            throw scriptFailure([message, ...lines].join("\n  ").trimEnd());
        }
        this.expected ??= run.output;
        if (run.output !== this.expected) {
            throw this.refuseOutput(contestant.name, run.output);
        }
        return run;
    }

    /** An untimed run, which fills the file cache and gathers statistics. @param {Samples} entry */
    probe(entry) {
        // REHEAT_OPTIONS cannot hold a path with a space, so the file goes by its descriptor.
        const file = std.open(`${this.scratch}/statistics.json`, "w+");
        if (!file) {
            throw usageFailure(`cannot write in '${this.scratch}'`);
        }
        const setting = `stats-json=/dev/fd/${file.fileno()}`;
        const { ms } = withOption(setting, () => this.runChecked(entry.contestant));
        const statistics = parseStatistics(file.readAsString());
        file.close();
        if (statistics) {
            const tiers = Object.values(statistics.tiers);
            entry.compileMs = tiers.reduce((sum, tier) => sum + tier.compile_ms, 0);
            entry.codeBytes = statistics.code_bytes;
        }
        return ms;
    }

    /** @param {Samples} entry */
    timeProcess(entry) {
        const { ms, processorMs, peakBytes } = this.runChecked(entry.contestant);
        entry.processMs.push(ms);
        // A kernel that counts in ticks may charge a short run nothing.
        entry.processorMs.push(Math.max(processorMs, SHORTEST_MS));
        entry.peakBytes.push(peakBytes);
    }

    /** @param {Samples} entry @param {string} harness */
    timePasses(entry, harness) {
        const [base] = this.entries;
        entry.note ??= base.note;
        if (entry.note) {
            return;
        }
        const { status, output } = this.launch(entry.contestant, harness);
        const passes = status === 0 ? readPasses(output, this.expected ?? "") : null;
        if (passes) {
            entry.passes.push(passes);
        } else if (status === 0 && entry !== base) {
            // The base repeats the script faithfully, so this one goes wrong once it is hot.
            throw scriptFailure(
                `${this.file}: the output differs between '${this.baseName}' and ` +
                    `'${entry.contestant.name}' when it is repeated, so the times are not compared`,
            );
        } else {
            const problem = status === 0 ? "prints something else" : "fails";
            entry.note = `the script ${problem} when it is repeated in one process`;
        }
    }

    /**
     * Each round starts with the next contestant, so that drift and order favour none.
     * @param {string} stage
     * @param {number} count
     * @param {(entry: Samples) => void} visit
     */
    interleave(stage, count, visit) {
        for (let round = 0; round < count; round++) {
            for (let turn = 0; turn < this.entries.length; turn++) {
                const entry = this.entries[(round + turn) % this.entries.length];
                showProgress(`${this.file}: ${stage} ${round + 1}/${count}`, entry.contestant.name);
                visit(entry);
            }
        }
    }
}

/** @param {string} file @param {import("./settings.js").Settings} settings @param {string} scratch */
function measureScript(file, { contestants, runs }, scratch) {
    const trial = new Trial(file, contestants, scratch);
    let roundMs = 0;
    trial.interleave("output check", 1, (entry) => (roundMs += trial.probe(entry)));
    runs ??= roundMs > SLOW_ROUND_MS ? FEWEST_RUNS : USUAL_RUNS;
    trial.interleave("first run", runs, (entry) => trial.timeProcess(entry));

    const harness = makeHarness(readText(file), os.realpath(file)[0]);
    const harnessPath = `${scratch}/${harness.name}`;
    writeText(harnessPath, harness.text);
    const repeats = Math.max(FEWEST_RUNS, runs >> 1);
    trial.interleave("warm-up", repeats, (entry) => trial.timePasses(entry, harnessPath));
    return { outputChecksum: checksum(trial.expected ?? ""), entries: trial.entries };
}

module.exports = { measureScript };
