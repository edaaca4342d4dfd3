// The bytecode or the syntax error of odd and broken sources, and the text that functions keep.
// A count of sources and a first seed may be given as arguments.

let seed = Number(scriptArgs[2] ?? 1);
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const pick = (list) => list[random(list.length)];

// Looking ahead can meet errors that the parser then drops, and only this hook hears of them.
let errorsMade = [];
Error.prepareStackTrace = (error, [site]) => {
    errorsMade.push(`${error.message} at ${site?.getLineNumber()}:${site?.getColumnNumber()}`);
};

function digest(bytes) {
    return bytes.reduce((hash, byte) => (hash * 31 + byte) | 0, bytes.length);
}

function compile(source, isModule) {
    errorsMade = [];
    try {
        const code = std.evalScript(source, { compile_only: true, compile_module: isModule });
        return `${digest(new Uint8Array(bjson.write(code, bjson.WRITE_OBJ_BYTECODE)))} ${errorsMade}`;
    } catch {
        return `fails ${errorsMade}`;
    }
}

const words = (text) => text.trim().split(/\s+/);
const blanks = [
    ...["", "", "", " ", " ", " ", "\n", "\r\n", "\r", "\t", "\v\f", " ".repeat(8), `\n${" ".repeat(17)}`],
    ...["/**/", "/* ) é\n * \r ] */", "/*/ ` */", "// }'\n", "//é\r", "/*\r*/", "/*\0*/"],
];
const oddBlanks = ["\u2028", "\u00a0", "\ufeff", "/*\u2029*/", "//\u2028", "\n--> (\n", "<!-- [\n"];
const names = words(String.raw`a b c a b $ _x9 aVeryLongNameThatFillsSeveralWords é aé \u0061 a\u{62}
    of async let static yield await using arguments undefined this null`);
const literals = [
    ...words(String.raw`0 7 123456789 2147483648 1.5 .5 5. 1e3 1E-3 0x1F 0o7 0b1 10n 0xFn 1_0 010 08 0.0
        '' "a" ')' "é}" '\'' "\\" '\0' '\1' '\8' "\x41\u0041\u{1F600}" '\é' "12" 'abcdefghijklmnopq'
        /a/ /[/)]/g /=/ /\/(é)/u /'/ /[\]/]/`),
    ...["`a`", "`\\`\n)é`", "`$`", "'a\\\nb'", "'a\\\r\nb'", "'\t'", "'\u2028'"],
];
const operators = words(`+ - * / % ** << >> >>> < > <= >= == != === !== & | ^ && || ?? , in instanceof`);
const assignments = words(`= = = += -= *= /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ??=`);
const debris = [
    ...words(String.raw`( ) [ ] { } ; ... . ?. ? : => = / /= /* // ' " \ # #p @ 1a 1e 0x 1n. 0b2 1..
        '\x' "\u{" -- --> ++ ! ~ ☃ default typeof`),
    ...["`", "${", "\0", "\n"],
];

// In a form, E stands for an expression, S for a statement and N for a name.
const expressionForms = [
    ...["E O E", "E O E O E", "N A E", "( E )", "( E )", "[ E , ... E ]", "{ N : E , ... E }", "E ? E : E"],
    ...["( N , N = E ) => E", "( ... N ) => { S }", "async ( N ) => E", "N => E", "function ( N ) { S S }"],
    ...["function * ( { N } , [ N = E ] ) { S }", "async function N ( ) { S }", "N ( E , E )", "N [ E ]"],
    ...["[ N , [ N ] , ... N ] = E", "( { N , N : { N } = E , ... N } = E )", "`a${ E }b${ E }`", "N ?. N"],
    ...["N . N / E", "N . default / N / N", "N ++ / E", "typeof E", "- E", "! E", "N -- > E", "eval ( E )"],
    ...["class { #p = E ; m ( ) { return N O #p in b O E O this . #p / 2 } static { S } }"],
];
const statementForms = [
    ...["E ;", "N A E ;", "N A E \n", "var N = E ;", "{ let N = E ; S }", "{ const { N } = E ; S }"],
    ...["if ( E ) S else S", "for ( N = E ; E ; E ) S", "for ( var [ N ] of E ) S", "for ( N in E ) S"],
    ...["while ( E ) { S break }", "do S while ( E )", "switch ( E ) { default : S case E : S }"],
    ...["try { S } catch ( N ) { S } finally { S }", "with ( E ) S", "function f ( N ) { S return E }"],
    "function g ( ) { 'use strict' ; S }",
];

function expand(symbol, depth) {
    const fill = (forms) => pick(forms).split(" ").flatMap((part) => expand(part, depth - 1));
    switch (symbol) {
        case "E":
            return depth > 0 && random(5) ? fill(expressionForms) : [pick(random(2) ? names : literals)];
        case "S":
            return depth > 0 ? fill(statementForms) : [";"];
        case "N":
            return [names[random(random(6) ? 12 : names.length)]];
        case "O":
            return [pick(operators)];
        case "A":
            return [pick(assignments)];
        default:
            return [symbol];
    }
}

function makeSource() {
    const tokens = expand("S", 2 + random(3));
    if (!random(3)) {
        tokens.splice(random(tokens.length), random(2), pick(debris));
    }
    const gap = () => (random(3) ? " " : pick(random(40) ? blanks : oddBlanks));
    const text = tokens.map((token) => token + gap()).join("");
    const whole = random(2) ? text : `(${pick(["", "async "])}function () {${text}})`;
    return random(20) ? whole : whole.slice(0, random(whole.length));
}

for (let count = Number(scriptArgs[1] ?? 2000); count > 0; count--) {
    const source = makeSource();
    print(JSON.stringify(source), compile(source, !random(8)));
}

// Around the depth at which looking ahead gives up.
for (let depth = 246; depth < 259; depth++) {
    print(depth, compile(`${"[".repeat(depth)}a${"]".repeat(depth)} = b`, false));
}
for (const source of ["a == #p in b < c", "#p in b + c == d", "a + #p in b", "for (a = #p in b;;);"]) {
    print(source, compile(`class C { #p; m() { ${source} } }`, false));
}

// Inner functions outlive the outer one, whose text they share.
const survivors = (0, eval)(`(function outer() {
    class Kept { field = () => "é"; constructor() { return () => () => 1 } static method() {} }
    class Plain { field = function () { return () => 2 } }
    return [Kept, Kept.method, new Kept(), new Kept()(), Plain, new Plain().field, (a) => a /* end */];
})`)();
std.gc();
show("text", ...survivors.map(String));

// UTF-8 in both directions, with the one odd character at each place in a run of ASCII.
for (const odd of ["", "é", "Ā", "\ud83d\ude00", "\ud83d", "\ude00é"]) {
    const differing = [];
    for (let place = 0; place <= 90; place++) {
        const text = "x".repeat(place) + odd + "y".repeat(90 - place);
        differing.push(digest(Array.from((0, eval)(`(() => "${text}")`).toString(), (c) => c.codePointAt(0))));
    }
    show("UTF-8", digest(differing));
}
