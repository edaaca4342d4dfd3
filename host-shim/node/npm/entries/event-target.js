// Event and EventTarget.
module.exports = require("event-target-shim");
