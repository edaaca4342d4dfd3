// process.stdin, process.stdout and process.stderr.
const os = require("qjs:os");
const { Input, Output } = require("../stream/descriptors.js");

const openInput = () => new (os.isatty(0) ? require("../tty/streams.js").ReadStream : Input)(0);

/** @param {number} descriptor */
const openOutput = (descriptor) =>
    new (os.isatty(descriptor) ? require("../tty/streams.js").WriteStream : Output)(descriptor);

module.exports = { openInput, openOutput };
