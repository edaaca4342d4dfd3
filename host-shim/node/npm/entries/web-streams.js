// The classes of the Streams Standard.
module.exports = require("web-streams-polyfill");
