// The shortcuts around the matcher give way to whatever a script can patch or observe.
// flags: --tiers=none
// flags: --tiers=regexp
// flags: --tiers=baseline,optimizing,regexp --stress=eager

const uses = {
    exec: (regexp) => regexp.exec("a1b22"),
    test: (regexp) => regexp.test("a1b22"),
    match: (regexp) => "a1b22".match(regexp),
    matchAll: (regexp) => [..."a1b22".matchAll(regexp)],
    search: (regexp) => "a1b22".search(regexp),
    split: (regexp) => "a1b22".split(regexp),
    template: (regexp) => "a1b22".replace(regexp, "<$1>"),
    erase: (regexp) => "a1b22".replace(regexp, ""),
    callback: (regexp) => "a1b22".replace(regexp, (text) => text + regexp.lastIndex),
    flags: (regexp) => regexp.flags,
};

// Runs in a realm of its own, since a builtin that was once patched is never trusted again.
function observe(useSources, prepareSource) {
    const log = [];
    const make = () => [/(\d)/, /(\d)/g, /(\d)/y];
    const useAll = (regexps) =>
        regexps.flatMap((regexp) =>
            useSources.map((source) => {
                try {
                    return [(0, eval)(source)(regexp), regexp.lastIndex];
                } catch (error) {
                    return String(error);
                }
            }),
        );
    const regexps = make();
    for (let i = 0; i < 8; i++) {
        useAll(regexps);
    }
    globalThis.spy = (holder, key) => {
        const { get, value } = Object.getOwnPropertyDescriptor(holder, key);
        Object.defineProperty(holder, key, {
            get() {
                log.push(String(key));
                return get ? get.call(this) : value;
            },
        });
    };
    globalThis.note = (text) => log.push(text);
    regexps.forEach((0, eval)(prepareSource));
    const outcomes = useAll(regexps);
    return JSON.stringify([outcomes, log.length, log.join("").length]);
}

const spiedKeys = [
    ..."exec flags global unicode sticky hasIndices constructor"
        .split(" ")
        .map((name) => `"${name}"`),
    ..."match replace search split".split(" ").map((name) => `Symbol.${name}`),
];
const preparations = [
    "() => {}",
    ...spiedKeys.map((key) => `(_, i) => i || spy(RegExp.prototype, ${key})`),
    "(_, i) => i || spy(RegExp, Symbol.species)",
    "() => { RegExp.prototype.exec = () => null; }",
    "() => { delete RegExp.prototype.exec; }",
    "() => { delete RegExp.prototype.global; }",
    "() => { delete RegExp.prototype[Symbol.replace]; }",
    "() => { RegExp.prototype.constructor = { [Symbol.species]: function () { return /b/y; } }; }",
    "(_, i) => i || Object.defineProperty(Array.prototype, 1, { set() { globalThis.seen = (globalThis.seen ?? 0) + 1; } })",
    "(regexp) => { regexp.exec = () => null; }",
    "(regexp) => Object.defineProperty(regexp, 'flags', { value: '' })",
    "(regexp) => Object.setPrototypeOf(regexp, { __proto__: RegExp.prototype, exec: () => null })",
    "(regexp) => Object.freeze(regexp)",
    "(regexp) => { regexp.lastIndex = { valueOf: () => (note('read'), 3) }; }",
    "(regexp) => { regexp.lastIndex = 2.5; }",
    "(regexp) => regexp.compile('(b)', 'g')",
];

// A worker is the only new realm that a script can make. They run one at a time.
const scriptFile = `regexp-builtins-${os.getpid()}.mjs`;
const file = std.open(scriptFile, "w");
file.puts(`import { Worker } from "qjs:os";
Worker.parent.onmessage = ({ data }) => {
    Worker.parent.postMessage([(${observe})(...data), globalThis.seen]);
    Worker.parent.onmessage = null;
};`);
file.close();

function observeInWorker(preparation) {
    return new Promise((resolve) => {
        const worker = new os.Worker(`${os.getcwd()[0]}/${scriptFile}`);
        worker.onmessage = ({ data }) => {
            worker.onmessage = null;
            resolve(data);
        };
        worker.postMessage([Object.values(uses).map(String), preparation]);
    });
}

function showHot(label, action) {
    show(label, heat(action, undefined, 30));
}

showHot("a callback that compiles the pattern anew", () => {
    const regexp = /(a)|b/g;
    return "abab".replace(
        regexp,
        (text, group) => (regexp.compile("(x)(y)(z)"), `${text}${group}`),
    );
});
showHot("a callback that uses the pattern", () => {
    const regexp = /a/g;
    return ["aXa".replace(regexp, () => regexp.exec("XXa")?.index), regexp.lastIndex];
});
showHot("a callback that throws", () => "aa".replace(/a/g, (_, index) => (index ? null.x : "b")));
showHot("what a callback returns", () =>
    "abc".replace(/./g, (_, index) => [{ toString: () => "!" }, null, 1.5][index]),
);
showHot("a callback's frames", () =>
    "a".replace(/a/, () => new Error().stack.split("\n").slice(1, 3).join()),
);
showHot("many matches for a callback", () =>
    "ab".repeat(50).replace(/(a)(b)/g, (_, a, b, index) => b + index),
);
showHot("other subjects", () =>
    [undefined, null, 12.5, true, 10n, ["u"]].map((value) => /[u1]./.exec(value)),
);
showHot("a symbol for a subject", () => /a/.test(Symbol.iterator));
showHot("no receiver", () => String.prototype.replace.call(undefined, /u/, ""));
showHot("other replacements", () =>
    [undefined, 5, { toString: () => "$&$&" }].map((value) => "ab".replace(/a/, value)),
);
showHot("other limits", () =>
    ["2", 2.5, 2 ** 32 + 1, null].map((limit) => "a,b,c".split(/,/, limit)),
);
showHot("a rope", () => /(b+)c$/.exec("a".repeat(9000) + "b".repeat(2000) + "c")[1].length);
showHot("sources", () =>
    ["a/b", "[/]", "a\nb", "plain", "", "\u4e00/"].map((text) => RegExp(text).source),
);
showHot("one source with several flags", () =>
    ["", "i", "u", "y"].map((flags) => RegExp("\\u{41}|b", flags).exec("aBAb")),
);
showHot("a subclass", () => "a1".replace(new (class extends RegExp {})("\\d"), "$&$&"));

// Optimized code may take a regular expression for a constant, but not its lastIndex.
const counter = /a/g;
show(
    "lastIndex",
    heat(() => [counter.test("aaaa"), counter.lastIndex], undefined, HOT_CALLS + 2),
);
assert(!tiersInUse.includes("regexp") || jit.stats().tiers.regexp.compiled > 0, "matchers ran");

runAsync(async () => {
    for (const preparation of preparations) {
        print(preparation, ...(await observeInWorker(preparation)));
    }
    os.remove(scriptFile);
});
