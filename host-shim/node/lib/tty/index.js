// The tty module.
const os = require("qjs:os");
const { defineLazily } = require("../lazy.js");

module.exports = {
    isatty: (/** @type {any} */ descriptor) =>
        Number.isInteger(descriptor) && os.isatty(descriptor),
};
defineLazily(
    module.exports,
    {
        ReadStream: () => require("./streams.js").ReadStream,
        WriteStream: () => require("./streams.js").WriteStream,
    },
    true,
);
