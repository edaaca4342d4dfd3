// util.parseArgs.
const { codedError } = require("../errors/index.js");

/**
 * @typedef {Record<string, { type: string, short?: string, multiple?: boolean, default?: unknown }>} Options
 * @typedef {{ kind: string, index: number, name?: string, rawName?: string, value?: string, inlineValue?: boolean }} Token
 */

/** @param {string[]} args @param {Options} options */
function tokenize(args, options) {
    /** @type {Token[]} */
    const tokens = [];
    let index = 0;
    let hasEnded = false;
    /** @param {string} name */
    const takesValue = (name) => Object.hasOwn(options, name) && options[name].type === "string";
    /** @param {string} name @param {string} rawName @param {string | undefined} attached */
    const addOption = (name, rawName, attached) => {
        const takesNext = attached === undefined && takesValue(name) && index + 1 < args.length;
        const value = takesNext ? args[index + 1] : attached;
        tokens.push({
            kind: "option",
            name,
            rawName,
            index,
            value,
            inlineValue: value === undefined ? undefined : !takesNext,
        });
        index += Number(takesNext);
    };
    for (; index < args.length; index++) {
        const arg = args[index];
        if (hasEnded || !arg.startsWith("-") || arg === "-") {
            tokens.push({ kind: "positional", index, value: arg });
        } else if (arg === "--") {
            hasEnded = true;
            tokens.push({ kind: "option-terminator", index });
        } else if (arg.startsWith("--")) {
            const [rawName] = arg.split("=");
            addOption(
                rawName.slice(2),
                rawName,
                rawName === arg ? undefined : arg.slice(rawName.length + 1),
            );
        } else {
            for (let at = 1; at < arg.length; at++) {
                const name =
                    Object.keys(options).find((each) => options[each].short === arg[at]) ?? arg[at];
                addOption(
                    name,
                    `-${arg[at]}`,
                    (takesValue(name) && arg.slice(at + 1)) || undefined,
                );
                at = takesValue(name) ? arg.length : at;
            }
        }
    }
    return tokens;
}

/** @param {Token} token @param {Options} options @param {boolean} allowPositionals */
function checkOption({ name = "", rawName, value, inlineValue }, options, allowPositionals) {
    if (!Object.hasOwn(options, name)) {
        const hint = allowPositionals
            ? `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- "${rawName}"`
            : "";
        throw codedError(
            TypeError,
            "ERR_PARSE_ARGS_UNKNOWN_OPTION",
            `Unknown option '${rawName}'${hint}`,
        );
    }
    const { type, short } = options[name];
    const spelling = `${short ? `-${short}, ` : ""}--${name}`;
    let problem;
    if (type === "string" && value === undefined) {
        problem = `'${spelling} <value>' argument missing`;
    } else if (type === "boolean" && value !== undefined) {
        problem = `'${spelling}' does not take an argument`;
    } else if (!inlineValue && /^-./.test(value ?? "")) {
        problem = `'${rawName}' argument is ambiguous.`;
    }
    if (problem) {
        throw codedError(TypeError, "ERR_PARSE_ARGS_INVALID_OPTION_VALUE", `Option ${problem}`);
    }
}

/** @param {{ args?: string[], options?: Options, strict?: boolean, allowPositionals?: boolean, allowNegative?: boolean, tokens?: boolean }} config */
function parseArgs(config = {}) {
    const {
        args = require("../process/index.js").argv.slice(2),
        options = {},
        strict = true,
        allowPositionals = !strict,
    } = config;
    const tokens = tokenize(args, options);
    const values = Object.create(null);
    const positionals = [];
    for (const token of tokens) {
        const positive = token.rawName?.startsWith("--no-") ? token.name?.slice("no-".length) : "";
        const isNegated =
            config.allowNegative &&
            positive &&
            token.value === undefined &&
            options[positive]?.type !== "string";
        if (isNegated) {
            token.name = positive;
        }
        const { kind, name = "", value = !isNegated } = token;
        if (kind === "option") {
            if (strict) {
                checkOption(token, options, allowPositionals);
            }
            values[name] = options[name]?.multiple ? [...(values[name] ?? []), value] : value;
        } else if (kind === "positional" && allowPositionals) {
            positionals.push(value);
        } else if (kind === "positional") {
            const message = `Unexpected argument '${value}'. This command does not take positional arguments`;
            throw codedError(TypeError, "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL", message);
        }
    }
    for (const [name, option] of Object.entries(options)) {
        if (option.default !== undefined) {
            values[name] ??= option.default;
        }
    }
    return { values, positionals, ...(config.tokens && { tokens }) };
}

module.exports = parseArgs;
