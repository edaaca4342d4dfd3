// Hot patterns run in native matchers, which take their short cuts and answer as the interpreter.
// flags: --tiers=regexp
// flags: --tiers=baseline,optimizing,regexp

const HOT_SEARCHES = 20;
const regexpStats = () => jit.stats().tiers.regexp;

// Returns by how much the tier's count of compilations and its counters rose during the action.
function rise(action) {
    const read = () =>
        hasJit ? { compiled: regexpStats().compiled, ...regexpStats().counters } : {};
    const before = read();
    action();
    return Object.fromEntries(
        Object.entries(read()).map(([name, count]) => [name, count - before[name]]),
    );
}

function assertRise(expected, subject, action) {
    const found = rise(action);
    for (const name of hasJit ? Object.keys(expected) : []) {
        assertEqual(found[name], expected[name], `"${name}" for ${subject}`);
    }
}

function repeat(count, action) {
    for (let i = 0; i < count; i++) {
        action(i);
    }
}

function abridge(text) {
    return text?.length > 40 ? `${text.slice(0, 20)}..${text.slice(-10)} (${text.length})` : text;
}

// Shows each subject's match in both widths, and asserts that each width was compiled once.
function showMatches(regexp, subjects, counters = {}) {
    for (const prefix of ["", "\u4e00\n"]) {
        assertRise({ compiled: 1, ...counters }, abridge(String(regexp)), () => {
            repeat(HOT_SEARCHES, () => regexp.test(prefix));
            for (const subject of subjects) {
                const match = regexp.exec(prefix + subject);
                show(abridge(String(regexp)), match?.index, match && Array.from(match, abridge));
            }
        });
    }
}

assertRise({ compiled: 0 }, "a cold pattern", () =>
    repeat(HOT_SEARCHES - 1, () => /cold/.test("c")),
);
assertRise({ compiled: 1 }, "another literal with that text", () => /cold/.test("c"));
assertRise({ compiled: 0 }, "a copy", () => repeat(100, () => new RegExp("co" + "ld").test("c")));
assertRise({ compiled: 1 }, "a pattern that is always new", () =>
    repeat(100, () => RegExp("new").test("n")),
);
assertRise({ compiled: 1 }, "one long subject", () => /long/.test("-".repeat(10000)));

const filler = "lorem ipsum dolor sit amet ".repeat(8);
showMatches(/^ab|^c/, ["ab", "xab", "c"], { anchored: 1, scans: 0 });
showMatches(/[xy]/, [filler, `${filler}y`, "x"], { scans: 1, landmarks: 0 });
showMatches(/^#+ (.*)$/m, [`${filler}\n## title\nrest`, `${filler}# no`], { scans: 1, runs: 2 });
showMatches(/needle/i, [`${filler}NEEDLE`, `${filler}needl`, `n${filler}eedle`], { landmarks: 1 });
showMatches(/(^|[^\\])"(\w{1,3})":/, [`${filler}\\"a": "bc":`, `"a":${filler}`], { landmarks: 1 });
showMatches(/\w+@\w+/, [filler, `${filler}@ a@b`], { landmarks: 1, runs: 2, choices_removed: 2 });
showMatches(/\s*(\d+)\d{2}$/, ["  12345", "12", `${" ".repeat(300)}1x 123`], { runs: 2 });
showMatches(/<!--[^]*?-->/, [`<!--${filler}--${filler}-->-->`, `<!--${filler}`], { runs: 1 });
showMatches(/^(?:if|in|int|for|function)$/m, ["int", "i", "function", "fo"]);
showMatches(/(?<=(\d+)(\d+))x(?!\1)(?<!ax)/, ["1053x", "1053x1", "x"]);
showMatches(/(?<=\1(a+))b|(\u00b5+)\2/i, ["aaAAb", "ab", "\xb5\xb5\xb5"]);
showMatches(/(?:(a)|(b)|c){2,3}?d/, ["abd", "bacd", "ad"]);
showMatches(/(?:a*|b){3,}c/, ["bbc", "c", "aabab"]);
showMatches(/[\p{L}--[a-z]]+\P{L}/v, ["abc", "a\xc9\xe9 "]);
showMatches(/(?<x>a)\k<x>|(?<x>b)\k<x>/, ["abb", "ab"]);

// Choices outgrow the first stack, also inside a lookahead, which must survive the move.
showMatches(/(?=((?:a|ab)*)c)(?:(a)|ab)*c/, [`${"ab".repeat(20000)}c`]);
// One round pushes more than the first stack holds.
showMatches(RegExp(`(?:${"a?".repeat(400)}b)+c`), [`${"a".repeat(399)}baabc`]);
// There are more slots than the analysis tracks.
showMatches(RegExp(`(?:${"(a)|".repeat(40)}(b){2})+?(c)\\41`), ["abbcb", "bbac"]);

// The table of patterns is bounded, and keeps those that are in use.
assertRise({ compiled: 1 }, "a pattern among many others", () =>
    repeat(6000, (i) => {
        assert(RegExp(`once${i}$`).test(`once${i}`) && /steady/.test("steady"), "both match");
    }),
);

if (hasJit) {
    const kept = tiersInUse.filter((name) => name !== "regexp");
    const swapped = /sw(a+)p/;
    const search = () =>
        repeat(HOT_SEARCHES, () => assertEqual(swapped.exec("swaap")[1], "aa", "the group"));
    assertRise({ compiled: 1 }, "a pattern before a swap", search);
    jit.use([]);
    assert(
        kept.length > 0 || jit.stats().code_bytes === 0,
        "the matchers are freed with their tier",
    );
    assertRise({ compiled: 0 }, "a pattern without the tier", search);
    jit.use(tiersInUse);
    assertRise({ compiled: 1 }, "a pattern after a swap", search);
    assertNothingDeclined();
    assertThrows(() => jit.compile(search, "regexp"), Error, /regexp|regular expression/);
}
