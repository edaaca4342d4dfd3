// path.win32.
module.exports = require("@chainner/node-path").win32;
