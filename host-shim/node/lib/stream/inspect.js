// What readable-stream words its errors with. The inspector loads only when there is an error.
module.exports = {
    format: (/** @type {unknown[]} */ ...args) => require("../util/inspect.js").format(...args),
    inspect: (/** @type {unknown} */ value) => require("../util/inspect.js").inspect(value),
};
