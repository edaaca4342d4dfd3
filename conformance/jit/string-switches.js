// A switch on strings goes by their length first. It takes the interpreter's branch however the text
// is stored, and for values that are no strings.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing --jit verify=on
// flags: --tiers=baseline,optimizing --stress=deopt

function keywords(word) {
    let path = "";
    switch (word) {
        case "":
            return "empty";
        case "if":
            path += "if ";
        case "in":
            path += "in";
            break;
        default:
            path += "default ";
        case "for":
            return `${path}for`;
        case "é":
        case "\u0101":
            return "one letter";
        case "w\u0101de":
            return "wide";
        case "abcdefghijklmnop":
            return "long";
        case "abcdefghijklmnoq":
            return "long, but for its end";
    }
    return path;
}

function mixed(value) {
    switch (value) {
        case "a":
        case "bb":
        case "ccc":
        case "1":
        case "dddd":
            return `text ${value}`;
        case 1:
        case 2:
        case 3:
        case 4:
        case 5:
            return `int ${value}`;
        case null:
            return "null";
        case "for":
            return "text after the others";
    }
}

// Each case gives its index. The linter would refuse two that are equal.
function switchOver(subject, texts) {
    const cases = texts.map((text, index) => `case ${JSON.stringify(text)}: return ${index};`);
    return new Function("value", `switch (${subject}) { ${cases.join(" ")} } return -1;`);
}

function inLoop(word) {
    const counts = { short: 0, long: 0 };
    for (let i = 0; i < 3; i++) {
        switch (word) {
            case "a":
            case "if":
                counts.short++;
                word = "for";
                continue;
            case "for":
            case "dddd":
                counts.long++;
                word = "";
                break;
            case "":
                return counts;
        }
        counts.short += 10;
    }
    return [counts];
}

const copied = (text) => [...text].join("");
const widened = (text) => `\u0101${text}`.slice(1);
const words = [
    ...["", "a", "1", "é", "\u0101", "if", "in", "bb", "for", "ccc", "dddd", "w\u0101de"],
    ...["abcdefghijklmnop", "abcdefghijklmnoq", "abcdefghijklmnor", "b", "is", "fox", "unlisted"],
    "longer than any of the cases",
];
const texts = words.flatMap((word) => [word, copied(word), widened(word)]);
const usual = (i) => [texts[i % texts.length]];
const rope = () => "a".repeat(9000) + "b".repeat(9000);
const others = [1, 1.5, null, undefined, true, 1n, Symbol.iterator, new String("if"), ["a"]];

function showSwitch(label, fn, hasTable = true) {
    heat(fn, usual);
    assertTier(fn, label);
    if (isOptimizerUndisturbed) {
        assertEqual(/= switch/.test(jit.ir(fn)), hasTable, `whether ${label} has a table`);
    }
    let exits = exitCount();
    print(`${label}: ${texts.map((text) => outcomeOf(fn, [text])).join()}`);
    assert(isStressed || exitCount() === exits, `${label} stays in its code`);

    // It learns from each value that it did not expect.
    for (const values of [[rope()], others]) {
        print(`  ${values.map((value) => outcomeOf(fn, [value])).join()}`);
        const all = [...texts, ...values];
        const pick = (i) => [all[i % all.length]];
        heat(fn, pick, 3 * HOT_CALLS);
        exits = exitCount();
        print(`  ${all.map((value) => outcomeOf(fn, [value])).join()}`);
        assert(isStressed || exitCount() === exits, `${label} has settled`);
    }
}

const letters = ["", "a", "b", "\u0101", "if", "é"];
showSwitch("keywords", keywords);
showSwitch("mixed", mixed);
showSwitch("in a loop", inLoop);
showSwitch("equal cases", switchOver("value", ["a", "if", "a", "for", "if", "dddd"]));
showSwitch("a character", switchOver("(value + 'b')[0]", letters));
showSwitch("one of two constants", switchOver("value ? 'if' : 'a'", letters));
showSwitch("a type's name", switchOver("typeof value", ["x", "string", "number", "object", "symbol"]));
showSwitch("one length", switchOver("value", ["if", "in", "is", "do", "bb"]), false);
showSwitch("far apart", switchOver("value", ["a", "if", "in", "for", "x".repeat(100)]), false);

const surprises = fixed(["in"], ["w\u0101de"], ["unlisted"], [""], [1], [rope()]);
showFailedGuesses("cases that never ran", keywords, () => ["for"], surprises);
assertNothingDeclined();
