// Reads Node's own options, which a program passes when it starts process.execPath.
const { unsupported } = require("../errors/index.js");
const native = require("../native.js");
const path = require("../path/index.js");
const { Module, loadMain, makeRequire, place } = require("./commonjs.js");

const process = require("../process/index.js");

const WITH_VALUE = ["-e", "--eval", "-p", "--print", "-pe", "-r", "--require", "--import"];
/** These tune V8, or switch on what is always on here. */
const WITHOUT_EFFECT =
    /^--(max[-_](old|semi)[-_]space[-_]size|stack[-_]size|harmony|no-lazy|trace-(warnings|deprecation|uncaught)|enable-source-maps|experimental-(require-module|detect-module|import-meta-resolve|json-modules|modules))\b/;

/** @param {string} source @param {boolean} prints */
function evaluate(source, prints) {
    const { builtinNames, loadBuiltin } = require("./builtins.js");
    const names = builtinNames.filter((name) => /^[a-z]\w*$/.test(name) && !(name in globalThis));
    require("../lazy.js").defineEachLazily(globalThis, names, loadBuiltin);
    const owner = place(new Module("[eval]"), path.resolve("[eval]"));
    Object.assign(globalThis, {
        module: owner,
        exports: owner.exports,
        require: makeRequire(owner),
        __filename: "[eval]",
        __dirname: ".",
    });
    const result = native.evaluate(source, "[eval]");
    if (prints) {
        console.log(result);
    }
}

/** Removes the options from `args`, and returns each as a name and a value. @param {string[]} args */
function takeOptions(args) {
    const options = [];
    while (args[0]?.startsWith("-")) {
        const [option] = args.splice(0, 1);
        if (option === "--") {
            break;
        }
        const [name] = option.split("=");
        const takesNext = WITH_VALUE.includes(option) && args[0] !== "-e";
        const value = takesNext ? args.splice(0, 1)[0] : option.slice(name.length + 1);
        process.execArgv.push(option, ...(takesNext ? [value] : []));
        options.push([name, value]);
    }
    return options;
}

/** @param {string[]} args */
function runWithOptions(args) {
    const preloads = [];
    let source;
    let prints = false;
    for (const [name, value] of takeOptions(args)) {
        if (name === "-v" || name === "--version") {
            console.log(process.version);
            return;
        } else if (name === "-r" || name === "--require") {
            preloads.push(() => require("./index.js")._preloadModules([value]));
        } else if (name === "--import") {
            preloads.push(() => native.importNow(value));
        } else if (WITH_VALUE.includes(name)) {
            source = value;
            prints ||= name.includes("p");
        } else if (name === "--no-warnings") {
            process.removeAllListeners("warning");
        } else if (name === "--no-deprecation") {
            process.noDeprecation = true;
        } else if (/^--expose[-_]gc$/.test(name)) {
            Object.assign(globalThis, { gc: require("qjs:std").gc });
        } else if (!WITHOUT_EFFECT.test(name)) {
            throw unsupported(`Node's option ${name}`);
        }
    }
    if (source === undefined && args.length === 0) {
        throw unsupported("Node's REPL");
    }
    process.argv = [process.execPath, ...args];
    if (source === undefined) {
        process.argv[1] = path.resolve(args[0]);
    }
    preloads.forEach((preload) => preload());
    if (source === undefined) {
        loadMain(args[0], preloads.length > 0);
    } else {
        evaluate(source, prints);
    }
}

module.exports = { runWithOptions };
