// The errors that the bundled url.parse throws, with `new`.
const { codedError, invalidType } = require("../errors/index.js");

/** @param {string} name @param {string} type @param {unknown} value */
function ERR_INVALID_ARG_TYPE(name, type, value) {
    return invalidType(name, `of type ${type}`, value);
}

/** @param {string} input */
function ERR_INVALID_URL(input) {
    return Object.assign(codedError(TypeError, "ERR_INVALID_URL", "Invalid URL"), { input });
}

module.exports = { ERR_INVALID_ARG_TYPE, ERR_INVALID_URL };
