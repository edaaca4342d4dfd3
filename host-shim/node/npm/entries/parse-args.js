// util.parseArgs.
module.exports = require("@pkgjs/parseargs").parseArgs;
