// The matcher of path.matchesGlob, which Node uses too.
module.exports = require("minimatch").minimatch;
