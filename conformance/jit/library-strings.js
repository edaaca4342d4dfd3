// Appending to, searching in and taking apart strings, in each form that a string can have.

let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;

// Stands for a text that is too long to print.
function digest(text) {
    let hash = 0;
    for (let i = 0; i < text.length; i++) {
        hash = (hash * 31 + text.charCodeAt(i)) | 0;
    }
    return `${text.length}:${hash}`;
}

// Every earlier sum is kept and may be appended to again, so sums that share a buffer must not
// change one another.
const pieces = ["a", "", "bc", "é", 12, -3, 0.5, "xyz".repeat(30), "q".repeat(700), null];
const appends = [
    (text, piece) => text + piece,
    (text, piece) => `${text}${piece}`,
    (text, piece) => text.concat(piece, "."),
    (text, piece) => text + piece + ";" + piece,
];
for (const rare of ["r", "Ā", "z".repeat(9000)]) {
    const sums = [""];
    for (let i = 0; i < 500; i++) {
        let text = sums[random(40) ? i : random(i + 1)];
        text = random(60) ? text : text.slice(random(5));
        sums.push(appends[random(4)](text, random(50) ? pieces[random(pieces.length)] : rare));
    }
    show("sums", digest(sums.map((text, i) => (i % 23 ? text.slice(-9) : digest(text))).join()));
}

function build(count, piece) {
    const holder = { text: "" };
    for (let i = 0; i < count; i++) {
        holder.text += piece;
    }
    return holder.text;
}
for (const piece of ["abc", "aĀc"]) {
    const built = build(500, piece);
    show("scanned", heat(digest, (i) => [i % 2 ? built : built.slice(7)], 60));
    assertTier(digest);
}
const digits = build(300, "1");
const longer = digits + "2";
show("as a key", { [digits]: 1 }["1".repeat(300)], Symbol(digits).description.length, longer.length);
show("as a C string", Number(digits), parseFloat(digits), JSON.parse(digits), BigInt(digits) % 97n);
show("in a pattern", /^1+$/.test(digits), new RegExp(digits).test(longer), eval(digits));

let rope = "";
for (let i = 0; i < 1500; i++) {
    const piece = String(i).padEnd(600, "-");
    rope = i % 3 ? rope + piece : piece + rope;
}
show("rebalanced", digest(rope));
show(
    "too long",
    outcomeOf(() => {
        for (let text = build(400, "ab"); ; ) {
            text += text;
        }
    }),
);
const order = [];
const noting = (name) => ({ toString: () => order.push(name) });
show("template", `${noting("a")}${1}${noting("b")}`, order, `${-(2 ** 31)}Ā${2 ** 31 - 1}${0}`);
show("symbol in a template", outcomeOf(() => `${digits}${Symbol()}`));

const positions = [undefined, 0, 1, 17, -1, -20, 1000, 2.5, NaN, "3", null];
const textOf = (length, letters) =>
    Array.from({ length }, () => letters[random(letters.length)]).join("");
for (const letters of ["ab", "abš", "a\u6161\u6100", "aaaaaaab"]) {
    const found = [];
    for (let i = 0; i < 60; i++) {
        const text = textOf(random(i % 10 ? 70 : 700), letters);
        const wanted = textOf(random(i % 4 ? 4 : 12), random(2) ? letters : "ab");
        for (const position of positions) {
            for (const method of ["indexOf", "lastIndexOf", "includes", "startsWith", "endsWith"]) {
                found.push(text[method](wanted, position));
            }
            found.push(text.slice(position, positions[i % 11]), text.codePointAt(position));
            found.push(text.substring(positions[i % 11], position));
        }
        found.push(text.split(wanted).length, text.replaceAll(wanted, i % 2 ? "-" : "$&$$"));
    }
    show("searches", digest(found.join()));
}
show("repetitive", ("a".repeat(5000) + "ba").indexOf("aaaaaaaaba"), rope.lastIndexOf("1498-"));
show("in a rope", (rope + "!").endsWith("-!"), (rope + "!").slice(-3), "😀".codePointAt(0));
show("with a pattern", outcomeOf(() => "a".includes(/a/)));

for (const text of ["", "@AZ[`az{", "abc", "ÿßµ", "ΑΣ", " \t\n\v\f\r\xa0x\ufeff\u2028 ", "\x1c\x85"]) {
    show("case", text.toUpperCase(), text.toLowerCase(), text.trim(), text.trimStart());
    show("padding", text.trimEnd(), text.padStart(9, "0"), text.padEnd(9, "Ā"), text.padEnd(7));
}
for (const list of [[""], [1, -20, "a"], ["Ā", 3], ["a", null, [1, 2], 0.5], new Array(2)]) {
    show("join", list.join(), list.join(""), list.join("ā"), list.join(", "), list.join(null));
}

// To the engine, an empty wide string stands for no description.
const nothing = [""].join("ā");
show("empty text", Symbol(nothing).description, Symbol.for(nothing).description);
