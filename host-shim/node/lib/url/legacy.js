// url.parse and its relatives. The package's Url is a class with its fields in another order, which
// shows in JSON, so ours takes only its methods.
const bundle = require("../npm/legacy-url.bundle.js");

const FIELDS =
    "protocol slashes auth host port hostname hash search query pathname path href".split(" ");

/** @type {any} */
const Url = /** @this {any} */ function Url() {
    FIELDS.forEach((name) => (this[name] = null));
};
Object.setPrototypeOf(Url.prototype, bundle.Url.prototype);

/** @this {any} @param {unknown} relative */
Url.prototype.resolveObject = function resolveObject(relative) {
    return Object.assign(new Url(), bundle.Url.prototype.resolveObject.call(this, relative));
};

/** @param {unknown} url @param {boolean} [parsesQuery] @param {boolean} [slashesDenoteHost] */
function parse(url, parsesQuery, slashesDenoteHost) {
    if (url instanceof Url) {
        return url;
    }
    const parsed = new Url();
    parsed.parse(url, parsesQuery, slashesDenoteHost);
    return parsed;
}

/** @param {unknown} source @param {unknown} relative */
const resolveObject = (source, relative) =>
    source ? Object.assign(new Url(), bundle.resolveObject(source, relative)) : relative;

module.exports = { Url, parse, resolve: bundle.resolve, resolveObject };
