// The workings of URLSearchParams, without the package's public class.
module.exports = require("whatwg-url/lib/URLSearchParams-impl.js").implementation;
