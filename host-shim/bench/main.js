// Drives `reheat bench`. It exports the exit status.
const os = require("qjs:os");
const std = require("qjs:std");
const { Failure, usageFailure } = require("./failure.js");
const { checkWritable, readText, withScratchFolder, writeText } = require("./files.js");
const { printable } = require("./format.js");
const { measureScript } = require("./measure.js");
const native = require("./native.js");
const { renderPage } = require("./page.js");
const { clearProgress } = require("./progress.js");
const { compareWithSaved, loadReport, newReport, summarizeScript } = require("./results.js");
const { HELP, parseSettings } = require("./settings.js");
const { LEGEND, renderTables } = require("./table.js");

/** @typedef {import("./results.js").Report} Report */
/** @typedef {import("./settings.js").Settings} Settings */

/** @param {string} message */
function complain(message) {
    clearProgress();
    std.err.puts(`reheat bench: ${message.split("\n").map(printable).join("\n")}\n`);
}

/** @param {Settings} settings */
function checkPaths({ files, json, html }) {
    files.forEach(readText);
    const scripts = files.map((file) => os.realpath(file)[0]);
    for (const output of [json, html].filter((path) => path !== undefined)) {
        if (scripts.includes(os.realpath(output)[0])) {
            throw usageFailure(`'${output}' is a script to time, and would be overwritten`);
        }
        checkWritable(output);
    }
    if (json !== undefined && json === html) {
        throw usageFailure(`--json and --html both name '${json}'`);
    }
}

/** @param {Report} report @param {string} file @param {Settings} settings @param {Report | null} saved */
function addScript(report, file, settings, saved) {
    const measured = withScratchFolder((scratch) => measureScript(file, settings, scratch));
    const script = summarizeScript(file, measured);
    const obstacle = saved && compareWithSaved(script, saved);
    report.scripts.push(script);
    clearProgress();
    std.out.puts(renderTables(script));
    std.out.flush();
    if (obstacle) {
        complain(`${file}: ${obstacle.reason}`);
    }
    if (obstacle?.isRefusal) {
        report.refused.push({ file, reason: obstacle.reason });
    }
}

/** A script that is refused does not stop the others. @param {Settings} settings */
function bench(settings) {
    checkPaths(settings);
    const saved = settings.compare === undefined ? null : loadReport(settings.compare);
    const report = newReport(settings.contestants);
    for (const file of settings.files) {
        try {
            addScript(report, file, settings, saved);
        } catch (error) {
            if (!(error instanceof Failure) || error.status !== 1) {
                throw error;
            }
            complain(error.message);
            report.refused.push({ file, reason: error.message });
        }
    }
    if (report.scripts.length > 0) {
        std.out.puts(LEGEND);
        std.out.flush();
        if (settings.json) {
            writeText(settings.json, `${JSON.stringify(report, null, 2)}\n`);
        }
        if (settings.html) {
            writeText(settings.html, renderPage(report));
        }
    }
    return report.refused.length > 0 ? 1 : 0;
}

function main() {
    try {
        const settings = parseSettings(native.args);
        if (!settings.help) {
            return bench(settings);
        }
        std.out.puts(HELP);
        return 0;
    } catch (error) {
        if (!(error instanceof Failure)) {
            throw error;
        }
        complain(error.message);
        return error.status;
    }
}

module.exports = main();
