// The stream/consumers module.
const { Buffer } = require("../buffer/index.js");

/** @typedef {AsyncIterable<string | Uint8Array>} Source */

/** @param {Source} source */
async function buffer(source) {
    const chunks = [];
    for await (const chunk of source) {
        chunks.push(Buffer.from(chunk));
    }
    return Buffer.concat(chunks);
}

/** @param {Source} source */
const text = async (source) => new TextDecoder().decode(await buffer(source));

module.exports = {
    arrayBuffer: async (/** @type {Source} */ source) => (await buffer(source)).buffer,
    blob: async (/** @type {Source} */ source) => new Blob([await buffer(source)]),
    buffer,
    json: async (/** @type {Source} */ source) => JSON.parse(await text(source)),
    text,
};
