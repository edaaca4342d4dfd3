// The errors of a URL that cannot be parsed. The bundled url.parse calls these with `new`.
const { codedError, invalidType } = require("../errors/index.js");

/** @param {string} name @param {string} type @param {unknown} value */
function ERR_INVALID_ARG_TYPE(name, type, value) {
    return invalidType(name, `of type ${type}`, value);
}

/** @param {string} input @param {string} [base] */
function ERR_INVALID_URL(input, base) {
    const details = { input, ...(base !== undefined && { base }) };
    return Object.assign(codedError(TypeError, "ERR_INVALID_URL", "Invalid URL"), details);
}

module.exports = { ERR_INVALID_ARG_TYPE, ERR_INVALID_URL };
