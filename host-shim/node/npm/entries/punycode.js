// The punycode module.
module.exports = require("punycode/punycode.js");
