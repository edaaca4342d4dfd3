// Skipping the places where a pattern cannot start finds the same matches.
let seed = 1;
function pick(choices) {
    seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
    return choices[(seed >>> 8) % choices.length];
}

const letters = [..."aAbBkKs1_ \n-[{\u00e9\u00c9\u00ff\u00b5\u00a0"];
const wideLetters = [...letters, ..."\u0178\u212a\u017f\u2028\u{1f600}", "\ud83d", "\ude00"];
const atoms = ["a", "B", "k", "S", "\u00e9", "\u00ff", "\u03bc", "\u212a", "\u{1f600}", "\\ude00", ".",
    "\\s", "\\S", "\\w", "\\W", "\\d", "[a-b]", "[^a]", "[@-\\[]", "[]", "[\u0100-\u2030]", "\\n", "\\1"];

function term(depth) {
    const kind = pick(depth ? [0, 0, 0, 1, 2, 2, 3] : [0, 0, 0, 1]);
    if (kind === 1) return pick(["^", "^", "$", "\\b", "\\B"]);
    if (kind === 3) return `(${pick(["?=", "?!", "?<=", "?<!"])}${alternatives(depth - 1)})`;
    const atom = kind === 0 ? pick(atoms) : `(${pick(["", "?:"])}${alternatives(depth - 1)})`;
    return atom + pick(["", "", "", "?", "*", "+", "*?", "{2}", "{0,2}", "{1,3}?"]);
}

function several(counts, make) {
    return Array.from({ length: pick(counts) }, make);
}

function alternatives(depth) {
    return several([1, 1, 2], () => several([1, 2, 3], () => term(depth)).join("")).join("|");
}

let hash = 0;
for (let round = 1; round <= 20000; round++) {
    const pattern = new RegExp(`${alternatives(1)}()`, pick(["", "g", "gi", "gm", "gu", "giu", "y", "is"]));
    const alphabet = pick([letters, wideLetters]);
    const subject = several([0, 1, 5, 12, 16], () => pick(alphabet)).join("");
    pattern.lastIndex = pick([0, 0, 1, 3, 99, -1]);
    const match = pattern.exec(subject);
    const outcome = [match, match?.index, pattern.test(subject), pattern.lastIndex, pattern.flags];
    for (const character of JSON.stringify([outcome, subject.replace(pattern, "<$&>")]))
        hash = (Math.imul(hash, 31) + character.codePointAt(0)) | 0;
    if (round % 1000 === 0) print(round, hash);
}

const changed = /a/g;
Object.defineProperty(RegExp.prototype, "sticky", { get: () => true });
RegExp.prototype.exec = () => null;
print(changed.flags, changed.test("a"));
