// Node's streams. The package's own entry would ask for the `stream` module.
module.exports = require("readable-stream/lib/stream.js");
