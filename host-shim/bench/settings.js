// Reads the command line.
const { usageFailure } = require("./failure.js");

/**
 * @typedef {object} Contestant
 * @property {string} name
 * @property {"config" | "engine"} kind
 * @property {string[]} words Flags for reheat, or another engine's command.
 *
 * @typedef {object} Settings
 * @property {Contestant[]} contestants The first is the base of the speed-ups.
 * @property {string[]} files
 * @property {string} [base]
 * @property {number} [runs]
 * @property {string} [json]
 * @property {string} [html]
 * @property {string} [compare]
 * @property {boolean} [help]
 */

/** Fewer samples have no 95% interval for their median. */
const FEWEST_RUNS = 6;

const HELP = `usage: reheat bench [options] FILE...

Times scripts under several configurations and engines, in interleaved fresh processes.

  --config NAME=FLAGS    reheat with these flags; repeatable.
                         Default: none=--tiers=none, baseline=--tiers=baseline, default=
  --engine NAME=COMMAND  another engine, run as COMMAND FILE; repeatable
  --base NAME            the configuration or engine to compare with. Default: the first
  --runs N               timed runs of each, at least ${FEWEST_RUNS}. Default: 10, or 6 for slow scripts
  --json FILE            save the results
  --compare FILE         compare with results that --json saved
  --html FILE            write a page with speed-up bars and warm-up curves
  -h, --help             print this text

FLAGS and COMMAND are split at spaces, except inside quotes. No shell is involved.
`;

/** @type {Contestant[]} */
const DEFAULT_CONFIGS = [
    { name: "none", kind: "config", words: ["--tiers=none"] },
    { name: "baseline", kind: "config", words: ["--tiers=baseline"] },
    { name: "default", kind: "config", words: [] },
];

/** @param {string} text */
function splitWords(text) {
    const quoted = /"([^"]*)"|'([^']*)'/g;
    if (/["']/.test(text.replace(quoted, ""))) {
        throw usageFailure(`a quote is not closed in: ${text}`);
    }
    const words = text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
    return words.map((word) => word.replace(quoted, "$1$2"));
}

/** @param {Contestant["kind"]} kind @param {string} value @returns {Contestant} */
function parseContestant(kind, value) {
    const split = value.indexOf("=");
    const words = splitWords(value.slice(split + 1));
    if (split < 1 || value.startsWith("-") || (kind === "engine" && words.length === 0)) {
        const form = kind === "engine" ? "NAME=COMMAND" : "NAME=FLAGS";
        throw usageFailure(`--${kind} takes ${form}, not '${value}'`);
    }
    return { name: value.slice(0, split), kind, words };
}

/** @param {string} value */
function parseRuns(value) {
    if (!/^\d+$/.test(value) || Number(value) < FEWEST_RUNS) {
        throw usageFailure(`--runs takes a whole number from ${FEWEST_RUNS} up, not '${value}'`);
    }
    return Number(value);
}

/** @type {Record<string, (settings: Settings, value: string) => unknown>} */
const FLAGS = {
    "--config": (settings, value) => settings.contestants.push(parseContestant("config", value)),
    "--engine": (settings, value) => settings.contestants.push(parseContestant("engine", value)),
    "--base": (settings, value) => (settings.base = value),
    "--runs": (settings, value) => (settings.runs = parseRuns(value)),
    "--json": (settings, value) => (settings.json = value),
    "--html": (settings, value) => (settings.html = value),
    "--compare": (settings, value) => (settings.compare = value),
};

/**
 * Puts the base first, and then configurations before other engines.
 * @param {Contestant[]} given
 * @param {string} [baseName]
 */
function lineUp(given, baseName) {
    const configs = given.filter(({ kind }) => kind === "config");
    const engines = given.filter(({ kind }) => kind === "engine");
    const all = [...(configs.length > 0 ? configs : DEFAULT_CONFIGS), ...engines];
    const names = all.map(({ name }) => name);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated !== undefined) {
        throw usageFailure(`the name '${repeated}' is used twice`);
    }
    const base = all[names.indexOf(baseName ?? names[0])];
    if (!base) {
        throw usageFailure(`--base takes one of the names ${names.join(", ")}, not '${baseName}'`);
    }
    return [base, ...all.filter((contestant) => contestant !== base)];
}

/** @param {string[]} args */
function parseSettings(args) {
    /** @type {Settings} */
    const settings = { contestants: [], files: [] };
    const rest = [...args];
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
        const [flag] = word.split("=");
        if (word === "--help" || word === "-h") {
            return { ...settings, help: true };
        } else if (word === "--") {
            settings.files.push(...rest.splice(0));
        } else if (!word.startsWith("-")) {
            settings.files.push(word);
        } else if (Object.hasOwn(FLAGS, flag)) {
            const value = flag === word ? rest.shift() : word.slice(flag.length + 1);
            if (!value) {
                throw usageFailure(`option '${flag}' needs a value`);
            }
            FLAGS[flag](settings, value);
        } else {
            throw usageFailure(`unknown option '${flag}' (reheat bench --help lists the options)`);
        }
    }
    if (settings.files.length === 0) {
        throw usageFailure("name at least one script to time (reheat bench --help explains)");
    }
    return { ...settings, contestants: lineUp(settings.contestants, settings.base) };
}

module.exports = { FEWEST_RUNS, HELP, parseSettings };
