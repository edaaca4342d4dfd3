// The querystring module.
module.exports = require("unenv/node/querystring").default;
