// The constants module, which gathers those of others.
const { dlopen, errno, priority, signals } = require("./index.js").constants;

module.exports = {
    ...dlopen,
    ...errno,
    ...priority,
    ...signals,
    ...require("../fs/constants.js").constants,
    ...require("../npm/constants.bundle.js").crypto,
};
