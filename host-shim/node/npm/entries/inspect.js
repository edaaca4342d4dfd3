// Node's own util.inspect and util.format. bundle.mjs makes this export their module loader.
module.exports = require("node-inspect-extracted");
