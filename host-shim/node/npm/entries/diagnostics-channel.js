// The diagnostics_channel module. The package's own entry would trust our version number, and ask
// for Node's module.
let channels = require("node_modules/dc-polyfill/reimplementation.js");
channels = require("node_modules/dc-polyfill/patch-top-subscribe-unsubscribe.js")(channels);
channels = require("node_modules/dc-polyfill/patch-channel-store-methods.js")(channels);
channels = require("node_modules/dc-polyfill/patch-tracing-channel.js")(channels);
module.exports = require("node_modules/dc-polyfill/patch-tracing-channel-has-subscribers.js")(
    channels,
);
