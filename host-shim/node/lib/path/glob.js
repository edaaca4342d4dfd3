// path.matchesGlob, for either flavour.
const { checkString } = require("../errors/checks.js");

/** How Node sets up minimatch. */
const RULES = {
    nocaseMagicOnly: true,
    nocomment: true,
    nonegate: true,
    optimizationLevel: 2,
    windowsPathsNoEscape: true,
};

/** @param {unknown} path @param {unknown} pattern @param {string} platform @returns {boolean} */
function matchesGlob(path, pattern, platform) {
    const texts = [checkString(path, "path"), checkString(pattern, "pattern")];
    return require("../npm/glob.bundle.js")(...texts, { ...RULES, platform });
}

module.exports = { matchesGlob };
