// Appending to a variable changes no string that something else can still see.
// flags: --tiers=baseline
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

function digest(text) {
    let sum = 0;
    for (let i = 0; i < text.length; i++) sum = (sum * 31 + text.charCodeAt(i)) | 0;
    return `${text.length}:${sum}`;
}

const builders = {
    withVar(piece, count) {
        var text = "";
        for (var i = 0; i < count; i++) text += piece;
        return [text];
    },
    withLet(piece, count) {
        let text = "";
        for (let i = 0; i < count; i++) text += i % 7 ? piece : "-";
        return [text];
    },
    withParameter(piece, count) {
        const first = piece;
        for (let i = 0; i < count; i++) piece = piece + first;
        return [first, piece];
    },
    withCopies(piece, count) {
        const copies = [];
        var text = piece;
        var previous;
        for (var i = 0; i < count; i++) {
            if (i % 3 === 0) previous = text;
            if (i % 501 === 0) copies.push(text);
            text += piece;
        }
        return [text, previous, ...copies];
    },
    withProperty(piece, count) {
        const holder = globalThis;
        holder.kept = piece + count;
        var text = holder.kept;
        text += piece;
        return [text, holder.kept];
    },
    withItself(piece) {
        var text = piece + 1;
        text += text;
        text += text + (text += piece);
        return [text];
    },
    withReading(piece, count) {
        let text = "";
        let codes = 0;
        for (let i = 0; i < count; i++) {
            text += piece;
            if (i % 400 === 0) codes += text.charCodeAt(text.length - 1);
        }
        return [text, String(codes), text.slice(1)];
    },
    withSlice(piece, count) {
        var text = piece.repeat(count).slice(1);
        text += piece;
        return [text];
    },
    withFormerKey(piece, count) {
        var key = piece + count;
        var table = { [key]: 1 };
        table = null;
        key += "!";
        table = { [piece + count + "!"]: "found" };
        return [String(table[key])];
    },
};

for (const [name, build] of Object.entries(builders)) {
    heat(build, (i) => [["a", "bc"][i & 1], 5]);
    assertTier(build);
    for (const piece of ["", "a", "bcd", "é", "β", "x".repeat(520)]) {
        print(name, [1, 40, 700, 3500].map((count) => build(piece, count).map(digest)).join(" "));
    }
}

showSurprises(
    "failed append",
    (start, suffix) => {
        var text = start + "a";
        try {
            text += suffix;
        } catch {
            text += "?";
        }
        return text;
    },
    (i) => [i, "b"],
    fixed([1, Symbol("no")], [1, { toString: () => "c" }], [1, 2n], [1, "β"]),
);

showSurprises(
    "append of no text",
    (start, suffix) => {
        var sum = start;
        sum += suffix;
        return sum;
    },
    (i) => [`a${i}`, "b"],
    fixed([1, 2], [1n, 2n], [1n, 2], ["a", Symbol("no")], [[1], "b"], ["a", [2]], [null, undefined]),
);
