// v8.serialize and v8.deserialize, in the engine's own format. Test runners keep their caches so.
const bjson = require("qjs:bjson");
const { Buffer } = require("../buffer/index.js");
const { toView } = require("../fs/arguments.js");
const structuredClone = require("./structured-clone.js");

/** The engine's writer refuses getters, and a clone has none. @param {unknown} value */
const serialize = (value) =>
    Buffer.from(bjson.write(structuredClone(value), bjson.WRITE_OBJ_REFERENCE));

/** @param {unknown} view */
function deserialize(view) {
    const { buffer, byteOffset, length } = toView(view);
    return bjson.read(buffer, byteOffset, length, bjson.READ_OBJ_REFERENCE);
}

module.exports = { deserialize, serialize };
