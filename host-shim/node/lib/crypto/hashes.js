// Hashes, HMAC and the derivation of keys, from OpenSSL's libcrypto.
const { bytesOf, findEncoding } = require("../buffer/encodings.js");
const { Buffer } = require("../buffer/index.js");
const { checkInteger, checkString } = require("../errors/checks.js");
const { codedError } = require("../errors/index.js");
const { toBytes } = require("../fs/arguments.js");
const { freeWith, onFirstUse } = require("../libraries.js");
const { classOf } = require("../native.js");
const streams = require("../stream/index.js");

const { Transform } = streams;

const library = onFirstUse("libcrypto.so.3", "The crypto module", {
    CRYPTO_memcmp: "i32 ptr ptr usize",
    EVP_DigestFinalXOF: "i32 ptr ptr usize",
    EVP_DigestFinal_ex: "i32 ptr ptr ptr",
    EVP_DigestInit_ex: "i32 ptr ptr ptr",
    EVP_DigestUpdate: "i32 ptr ptr usize",
    EVP_MD_CTX_copy_ex: "i32 ptr ptr",
    EVP_MD_CTX_free: "void ptr",
    EVP_MD_CTX_new: "ptr",
    EVP_MD_fetch: "ptr ptr cstring ptr",
    EVP_MD_get0_name: "cstring ptr",
    EVP_MD_get_size: "i32 ptr",
    EVP_PBE_scrypt: "i32 ptr usize ptr usize u64 u64 u64 u64 ptr usize",
    EVP_get_digestbyname: "ptr cstring",
    HMAC_CTX_free: "void ptr",
    HMAC_CTX_new: "ptr",
    HMAC_Final: "i32 ptr ptr ptr",
    HMAC_Init_ex: "i32 ptr ptr i32 ptr ptr",
    HMAC_Update: "i32 ptr ptr usize",
    PKCS5_PBKDF2_HMAC: "i32 ptr i32 ptr i32 i32 ptr i32 ptr",
});

const NAMES = [
    "blake2b512 blake2s256 md5 ripemd160 sha1 sha224 sha256 sha3-224 sha3-256 sha3-384 sha3-512",
    "sha384 sha512 sha512-224 sha512-256 shake128 shake256 sm3",
].flatMap((line) => line.split(" "));

/** @type {Map<string, number | null>} */
const algorithms = new Map();

/** Null if the library lacks it. @param {string} name */
function findAlgorithm(name) {
    if (!algorithms.has(name)) {
        // Only the older look-up knows names such as "RSA-SHA256".
        const known = library().EVP_get_digestbyname(name);
        const usual = known ? library().EVP_MD_get0_name(known) : name;
        algorithms.set(name, library().EVP_MD_fetch(null, usual, null));
    }
    return algorithms.get(name);
}

/** @param {unknown} name @param {string} role */
function algorithmOf(name, role) {
    const algorithm = findAlgorithm(checkString(name, role));
    if (!algorithm) {
        throw codedError(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${name}`);
    }
    return algorithm;
}

/** @param {any} data @param {string} name @param {unknown} [encoding] */
const toData = (data, name, encoding) =>
    classOf(data) === "ArrayBuffer"
        ? bytesOf(data)
        : toBytes(data, findEncoding(encoding)?.name, name);

/** @param {number} status */
function check(status) {
    if (status !== 1) {
        throw codedError(Error, "ERR_CRYPTO_OPERATION_FAILED", "libcrypto refused the operation");
    }
}

/** Few hashes are used as streams, so one becomes a Transform only when it is. @param {unknown} options */
function LazyTransform(options) {
    this._options = options;
}
Object.setPrototypeOf(LazyTransform.prototype, Transform.prototype);
for (const name of ["_readableState", "_writableState"]) {
    Object.defineProperty(LazyTransform.prototype, name, {
        get() {
            Transform.call(this, this._options);
            return this[name];
        },
        set(value) {
            Object.defineProperty(this, name, { value, writable: true, configurable: true });
        },
    });
}

/** @typedef {{ context: number, size: number, free: () => void, update: Function, finish: (out: Uint8Array) => number }} Work */

/** @type {(digest: Digest) => Work} */
let workOf;

class Digest extends /** @type {any} */ (LazyTransform) {
    /** Null once the result is taken. @type {Work | null} */
    #work;
    /** @type {any} */
    #result;

    static {
        workOf = (digest) => {
            if (!digest.#work) {
                throw codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
            }
            return digest.#work;
        };
    }

    /** @param {Work} work @param {unknown} options */
    constructor(work, options) {
        super(options);
        this.#work = { ...work, free: freeWith(this, work.free) };
    }

    /** @param {unknown} data @param {string} [encoding] */
    update(data, encoding) {
        const bytes = toBytes(data, findEncoding(encoding)?.name);
        const { context, update } = workOf(this);
        check(update(context, bytes, bytes.length));
        return this;
    }

    #finish() {
        const { finish, free, size } = workOf(this);
        const result = Buffer.alloc(size);
        const status = finish(result);
        this.#work = null;
        free();
        check(status);
        return result;
    }

    /** @param {string} [encoding] */
    digest(encoding) {
        const result = this.#result ?? this.#finish();
        return findEncoding(encoding) ? result.toString(encoding) : result;
    }

    /** @param {Uint8Array} chunk @param {string} encoding @param {() => void} callback */
    _transform(chunk, encoding, callback) {
        this.update(chunk, encoding);
        callback();
    }

    /** @param {(error: null, result: unknown) => void} callback */
    _flush(callback) {
        this.#result = this.#finish();
        callback(null, this.#result);
    }
}

/** The usual length of the hashes that can give any. @type {Record<string, number>} */
const SHAKE_SIZES = { shake128: 16, shake256: 32 };

/** @param {string} name @param {number | undefined} outputLength @returns {Work} */
function startHash(name, outputLength) {
    const algorithm = findAlgorithm(checkString(name, "algorithm"));
    if (!algorithm) {
        throw Object.assign(new Error("Digest method not supported"), {
            code: "ERR_OSSL_EVP_UNSUPPORTED",
        });
    }
    const c = library();
    const shakeSize = SHAKE_SIZES[name.toLowerCase().replace("-", "")];
    const usualSize = shakeSize ?? c.EVP_MD_get_size(algorithm);
    const [least, most] = shakeSize ? [0, 2 ** 31 - 1] : [usualSize, usualSize];
    const size = checkInteger(outputLength ?? usualSize, "options.outputLength", least, most);
    const context = c.EVP_MD_CTX_new();
    check(context && c.EVP_DigestInit_ex(context, algorithm, null));
    return {
        context,
        size,
        free: () => c.EVP_MD_CTX_free(context),
        update: c.EVP_DigestUpdate,
        finish: (out) =>
            shakeSize
                ? c.EVP_DigestFinalXOF(context, out, size)
                : c.EVP_DigestFinal_ex(context, out, null),
    };
}

class Hash extends Digest {
    #name;

    /** @param {string} name @param {{ outputLength?: number }} [options] */
    constructor(name, options) {
        super(startHash(name, options?.outputLength), options);
        this.#name = name;
    }

    /** @param {{ outputLength?: number }} [options] */
    copy(options) {
        const twin = new Hash(this.#name, options);
        check(library().EVP_MD_CTX_copy_ex(workOf(twin).context, workOf(this).context));
        return twin;
    }
}

/** @param {unknown} name @param {Uint8Array} key @returns {Work} */
function startHmac(name, key) {
    const c = library();
    const algorithm = algorithmOf(name, "hmac");
    const context = c.HMAC_CTX_new();
    check(context && c.HMAC_Init_ex(context, key, key.length, algorithm, null));
    return {
        context,
        size: c.EVP_MD_get_size(algorithm),
        free: () => c.HMAC_CTX_free(context),
        update: c.HMAC_Update,
        finish: (out) => c.HMAC_Final(context, out, null),
    };
}

class Hmac extends Digest {
    /** @param {unknown} name @param {unknown} key @param {{ encoding?: string }} [options] */
    constructor(name, key, options) {
        super(startHmac(name, toData(key, "key", options?.encoding)), options);
    }
}

/** @param {unknown} password @param {unknown} salt @param {unknown} size */
function derivation(password, salt, size) {
    const [secret, seed] = [toData(password, "password"), toData(salt, "salt")];
    const key = Buffer.alloc(checkInteger(size, "keylen", 0, 2 ** 31 - 1));
    return { inputs: [secret, secret.length, seed, seed.length], key };
}

/** @param {unknown} password @param {unknown} salt @param {unknown} rounds @param {unknown} size @param {unknown} digest */
function pbkdf2Sync(password, salt, rounds, size, digest) {
    const { inputs, key } = derivation(password, salt, size);
    const count = checkInteger(rounds, "iterations", 1, 2 ** 31 - 1);
    check(
        library().PKCS5_PBKDF2_HMAC(
            ...inputs,
            count,
            algorithmOf(digest, "digest"),
            key.length,
            key,
        ),
    );
    return key;
}

/** @param {unknown} password @param {unknown} salt @param {unknown} size @param {Record<string, number>} options */
function scryptSync(password, salt, size, options = {}) {
    const { inputs, key } = derivation(password, salt, size);
    const { cost, blockSize, parallelization, N, r, p, maxmem } = options;
    const effort = [
        N || cost || 16384,
        r || blockSize || 8,
        p || parallelization || 1,
        maxmem || 32 << 20,
    ];
    if (library().EVP_PBE_scrypt(...inputs, ...effort, key, key.length) !== 1) {
        throw codedError(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", "Invalid scrypt params");
    }
    return key;
}

/** @param {unknown} first @param {unknown} second */
function timingSafeEqual(first, second) {
    const { toView } = require("../fs/arguments.js");
    const [a, b] = [first, second].map((each, i) =>
        classOf(each) === "ArrayBuffer" ? toData(each, "") : toView(each, `buf${i + 1}`),
    );
    if (a.length !== b.length) {
        const message = "Input buffers must have the same byte length";
        throw codedError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", message);
    }
    return library().CRYPTO_memcmp(a, b, a.length) === 0;
}

module.exports = {
    Hash,
    Hmac,
    /** @param {string} name @param {object} [options] */
    createHash: (name, options) => new Hash(name, options),
    /** @param {unknown} name @param {unknown} key @param {object} [options] */
    createHmac: (name, key, options) => new Hmac(name, key, options),
    getHashes: () => NAMES.filter(findAlgorithm),
    /** @param {string} name @param {unknown} data */
    hash: (name, data, encoding = "hex") => new Hash(name).update(data).digest(encoding),
    pbkdf2Sync,
    scryptSync,
    timingSafeEqual,
};
