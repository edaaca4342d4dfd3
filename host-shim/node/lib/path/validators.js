// The checks of the bundled path.win32.
const { checkObject, checkString } = require("../errors/checks.js");

module.exports = { validateObject: checkObject, validateString: checkString };
