// The globals that are a whole module's exports.
const { defineLazily } = require("./lazy.js");

defineLazily(module.exports, {
    Intl: () => require("./intl/index.js"),
    MessageChannel: () => require("./worker-threads.js").MessageChannel,
    console: () => require("./console/index.js"),
    crypto: () => require("./crypto/index.js").webcrypto,
    process: () => require("./process/index.js"),
    structuredClone: () => require("./util/structured-clone.js"),
});
