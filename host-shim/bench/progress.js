// Says on standard error what is being measured.
const os = require("qjs:os");
const std = require("qjs:std");
const { printable } = require("./format.js");

const isTerminal = os.isatty(2);
let lastStage = "";

/** A terminal gets one changing line, and a log one line a stage. @param {string} stage @param {string} detail */
function showProgress(stage, detail) {
    if (isTerminal) {
        const width = os.ttyGetWinSize(2)?.[0] || 80;
        std.err.puts(`\r\x1b[K${printable(`${stage}: ${detail}`).slice(0, width - 1)}`);
    } else if (stage !== lastStage) {
        std.err.puts(`${printable(stage)}\n`);
    }
    lastStage = stage;
}

function clearProgress() {
    if (isTerminal) {
        std.err.puts("\r\x1b[K");
    }
}

module.exports = { clearProgress, showProgress };
