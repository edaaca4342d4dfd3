// Percent-encoding, and short parts of wide strings.

const coders = [encodeURI, encodeURIComponent, decodeURI, decodeURIComponent, unescape];
const everyUnit = Array.from({ length: 0x110 }, (_, unit) => String.fromCharCode(unit));
const wide = (text) => `β${"x".repeat(2000)}${text}`.slice(1);
const texts = [
    ...everyUnit,
    everyUnit.join(""),
    ...["", "plain", "a b", "\u07ff\u0800\uffff", "\u{10000}\u{10ffff}", "a\ud800", "\udc00a", "\ud800a", "\udc00\ud800"],
    ...["β a/b?c=\x7f\x80é", "a\u{1f600}b\u{1f600}", "\ud800\ud800\udc00", "\ud800\udc00\udc00", "β\udbff"],
    // A part of a longer string ends or starts inside a pair.
    ...[`β${"x".repeat(2000)}\u{10000}`.slice(0, -1), `\u{10000}${"x".repeat(2000)}`.slice(1)],
    ...["%", "%4", "%41", "a%4g%41", "%%41", "%u0041", "%u03b2x", "%u", "%u0", "%uzzzz", "%ff%C3%A9", "%2F%2f", "%41%"],
    ...[wide("a"), wide("%41"), `${"x".repeat(3000)} %41`.slice(1), "a".repeat(9000) + " ".repeat(600)],
    ...[undefined, 12, { toString: () => "a b" }, Symbol.iterator],
];
const brief = (text) => (text.length > 900 ? `${text.slice(-30)}…${text.length}` : text);
for (const text of texts) {
    print(coders.map((coder) => brief(outcomeOf(coder, [text]))).join(" "));
}

const mixed = "abcdéÿ\0\x80ghβijklmno\u0100pqrs\uff00tuvwxyz";
for (let start = 0; start <= mixed.length; start++) {
    const parts = Array.from({ length: 14 }, (_, length) => mixed.slice(start, start + length));
    show(start, parts, parts.map((part) => ({ [part]: 1 })[[...part].join("")]), new RegExp(`^.{${start}}(.{0,9})`, "s").exec(mixed)[1]);
}
