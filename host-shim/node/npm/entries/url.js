// The workings of URL, without the package's public class.
module.exports = require("whatwg-url/lib/URL-impl.js").implementation;
