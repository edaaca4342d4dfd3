// The scanner with which Node finds the names that a CommonJS module exports.
module.exports = require("cjs-module-lexer");
