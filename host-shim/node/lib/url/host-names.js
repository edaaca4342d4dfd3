// Converts international host names. The tables load only for a name that is not plain ASCII.
const tables = () => require("../npm/host-names.bundle.js");

/** @param {string} name */
const isPlain = (name) => /^[\0-\x7f]*$/.test(name) && !/xn--/i.test(name);

const URL_RULES = { checkBidi: true, checkJoiners: true };

module.exports = {
    /** Empty if the name is not valid. @param {string} name @param {object} rules @returns {string} */
    toASCII: (name, rules = URL_RULES) =>
        isPlain(name) ? name.toLowerCase() : (tables().toASCII(name, rules) ?? ""),
    /** @param {string} name @returns {string} */
    toUnicode: (name) => (isPlain(name) ? name : tables().toUnicode(name, URL_RULES).domain),
};
