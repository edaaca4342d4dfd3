// What the bundled path.win32 imports. Its own stand-in for `process` would load ours.
const { checkObject, checkString } = require("../errors/checks.js");
const { currentFolder } = require("./basics.js");

module.exports = {
    process: {
        cwd: currentFolder,
        get env() {
            return require("../process/index.js").env;
        },
    },
    validateObject: checkObject,
    /** Node has renamed the second parameter of basename. @param {unknown} value @param {string} name */
    validateString: (value, name) =>
        typeof value === "string" || checkString(value, name === "ext" ? "suffix" : name),
};
