// util.parseArgs: the package's, with Node's types of error and `allowNegative`, which came later.
const { codedError } = require("../errors/index.js");
const bundled = require("../npm/parse-args.bundle.js");

/** @param {object} config */
function parse(config) {
    try {
        return bundled(config);
    } catch (/** @type {any} */ error) {
        throw error?.code ? codedError(TypeError, error.code, error.message) : error;
    }
}

/** Reads "--no-NAME" as "--NAME", and then makes its value false. @param {Record<string, any>} config */
function parseWithNegatives(config) {
    const { options = {}, args = process.argv.slice(2) } = config;
    /** @type {any[]} */
    const tokens = parse({ args, options, strict: false, tokens: true }).tokens;
    const negated = tokens.filter(
        ({ rawName, value }) =>
            rawName?.startsWith("--no-") &&
            value === undefined &&
            options[rawName.slice("--no-".length)]?.type !== "string",
    );
    const positive = [...args];
    for (const token of negated) {
        token.name = token.name.slice("no-".length);
        // An unknown option keeps its spelling, for the error that names it.
        if (config.strict === false || Object.hasOwn(options, token.name)) {
            positive[token.index] = `--${token.name}`;
        }
    }
    const result = parse({ ...config, args: positive });
    for (const name of new Set(negated.map((token) => token.name))) {
        const values = tokens
            .filter((token) => token.name === name)
            .map((token) => token.value ?? !negated.includes(token));
        result.values[name] = options[name]?.multiple ? values : values.at(-1);
    }
    return config.tokens ? { ...result, tokens } : result;
}

/** @param {Record<string, any>} config */
const parseArgs = (config = {}) => (config.allowNegative ? parseWithNegatives : parse)(config);

module.exports = parseArgs;
