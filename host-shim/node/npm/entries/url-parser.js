// The algorithms of the URL Standard.
module.exports = require("whatwg-url/lib/url-state-machine.js");
