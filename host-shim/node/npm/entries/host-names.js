// International host names, by Unicode's UTS #46.
module.exports = require("tr46");
