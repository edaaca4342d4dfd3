const crypto = require("crypto");
const { Readable } = require("stream");
const { buffer, text } = require("stream/consumers");
const { promisify } = require("util");
const zlib = require("zlib");

const SAMPLE = Array.from({ length: 20000 }, (_, i) => `${i % 977} é`).join();
const PAIRS = {
    gzip: "gunzip",
    deflate: "unzip",
    deflateRaw: "inflateRaw",
    brotliCompress: "brotliDecompress",
};
const quick = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } };
const streamOf = (verb) => zlib[`create${verb[0].toUpperCase()}${verb.slice(1)}`](quick);
const eachPair = (test) =>
    Promise.all(Object.entries(PAIRS).map(async (pair) => (await test(...pair)) === SAMPLE));

require("./show-each.js")({
    hashes: () =>
        ["md5", "sha1", "SHA256", "RSA-SHA384", "sha3-256", "shake128", "blake2s256"].map((name) =>
            crypto.createHash(name).update("é").update("e9", "hex").update("").digest("base64url"),
        ),
    copy() {
        const hash = crypto.createHash("sha1").update("a");
        return [hash.copy().update("b").digest("hex"), hash.digest()];
    },
    twice() {
        const hash = crypto.createHash("md5");
        hash.digest();
        hash.update("a");
    },
    unknown: () => crypto.createHmac("absent", "key"),
    hmac: () =>
        ["", "key"].map((key) => crypto.createHmac("sha256", key).update("a").digest("hex")),
    hashAsStream: () => buffer(Readable.from(["a", "b"]).pipe(crypto.createHash("md5"))),
    keys: async () => [
        await promisify(crypto.pbkdf2)("a", "b", 3, 8, "sha1"),
        crypto.scryptSync("a", "b", 8, { N: 4 }),
    ],
    equal: () =>
        ["ab", "ac"].map((each) => crypto.timingSafeEqual(Buffer.from("ab"), Buffer.from(each))),
    subtle: async () =>
        Buffer.from(await globalThis.crypto.subtle.digest("SHA-1", Uint8Array.of(1))),
    random: () => [
        crypto.randomBytes(16).equals(crypto.randomBytes(16)),
        /^.{8}-.{4}-4.{3}-[89ab].{3}-.{12}$/.test(crypto.randomUUID()),
        [...new Set(Array.from({ length: 200 }, () => crypto.randomInt(1, 4)))].sort(),
        crypto.randomFillSync(new Uint32Array(3), 1, 1).map(Boolean),
    ],
    sync: () => eachPair((a, b) => String(zlib[`${b}Sync`](zlib[`${a}Sync`](SAMPLE, quick)))),
    callback: () =>
        eachPair(async (a, b) =>
            String(await promisify(zlib[b])(await promisify(zlib[a])(SAMPLE, quick))),
        ),
    streams: () =>
        eachPair((a, b) =>
            text(
                Readable.from(SAMPLE.match(/.{1,9000}/g))
                    .pipe(streamOf(a))
                    .pipe(streamOf(b)),
            ),
        ),
    known: () => [zlib.gzipSync("hello"), zlib.deflateSync(""), zlib.crc32("hello")],
    members: () =>
        String(
            zlib.gunzipSync(
                Buffer.concat([zlib.gzipSync("a"), zlib.gzipSync("b"), Buffer.alloc(3)]),
            ),
        ),
    dictionary() {
        const options = { dictionary: Buffer.from("hello") };
        return String(zlib.inflateSync(zlib.deflateSync("hello", options), options));
    },
    async flush() {
        const stream = zlib.createDeflate();
        stream.write("a");
        await promisify(stream.flush).call(stream);
        return stream.read();
    },
    corrupt: () => zlib.gunzipSync(Buffer.from("not gzip")),
    corruptBrotli: () => zlib.brotliDecompressSync(Buffer.from("not brotli")),
    truncated: () => text(zlib.createGunzip().end(zlib.gzipSync(SAMPLE).subarray(0, 99))),
    limit: () => zlib.inflateSync(zlib.deflateSync(SAMPLE), { maxOutputLength: 100 }),
});
