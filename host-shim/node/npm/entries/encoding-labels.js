// The labels of each encoding of the Encoding Standard.
module.exports = require("node_modules/@exodus/bytes/fallback/encoding.labels.js").default;
