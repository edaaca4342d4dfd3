// Finds and changes the names that a C file declares outside its functions.
//
// This reads declarations as the project and the engine write them, and expands no macro. A name
// that it misses, and that two joined files both use, shows as a compiler's error.

/**
 * @typedef {object} Names
 * @property {Set<string>} all Everything that the file declares.
 * @property {Set<string>} local Statics, types, tags, enumerators and macros.
 * @property {Set<string>} exported Functions and variables that it defines for other files.
 * @property {Set<string>} macros
 */

const COMMENT = String.raw`/\*[^]*?\*/|//.*`;
const LITERAL = String.raw`"(?:\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const DIRECTIVE = String.raw`^[ \t]*#(?:${COMMENT}|${LITERAL}|\\\n|.)*`;
const TOKEN = new RegExp(String.raw`${COMMENT}|${LITERAL}|\w+|->|\S`, "g");
const COMMENT_OR_DIRECTIVE = new RegExp(`(${LITERAL})|${COMMENT}|${DIRECTIVE}`, "gm");
const TAG_KEYWORDS = ["struct", "union", "enum"];
const OPENERS = ["(", "[", "{"];
const CLOSERS = [")", "]", "}"];

/** @param {string} token */
const isName = (token = "") => /^(?!__|_[A-Z])[A-Za-z_]/.test(token);

/**
 * The index of the bracket that closes the one at `start`.
 * @param {string[]} tokens
 * @param {number} start
 */
function closerOf(tokens, start) {
    let depth = 0;
    for (let i = start; i < tokens.length; i++) {
        if (OPENERS.includes(tokens[i])) depth++;
        if (CLOSERS.includes(tokens[i]) && --depth === 0) return i;
    }
    return tokens.length;
}

/**
 * Whether the token at `index` is the brace that opens the body of one of these kinds of type.
 * @param {string[]} tokens
 * @param {number} index
 * @param {string[]} keywords
 */
function opensType(tokens, index, keywords) {
    const keyword = tokens[index - (TAG_KEYWORDS.includes(tokens[index - 1]) ? 1 : 2)];
    return tokens[index] === "{" && keywords.includes(keyword);
}

/**
 * Splits a file into declarations, without the bodies of its functions.
 * @param {string[]} tokens
 */
function* declarationsOf(tokens) {
    let start = 0;
    let hasInitializer = false;
    for (let i = 0; i < tokens.length; i++) {
        const hasBody = tokens[i] === "{" && tokens[i - 1] === ")" && !hasInitializer;
        const end = i;
        hasInitializer ||= tokens[i] === "=";
        if (OPENERS.includes(tokens[i])) i = closerOf(tokens, i);
        if (hasBody || tokens[i] === ";") {
            yield { tokens: [...tokens.slice(start, end), ";"], hasBody };
            start = i + 1;
            hasInitializer = false;
        }
    }
}

/** @param {string[]} tokens A declaration. */
function* tagsAndEnumeratorsOf(tokens) {
    for (let i = 0; i < tokens.length; i++) {
        if (opensType(tokens, i, TAG_KEYWORDS) && !TAG_KEYWORDS.includes(tokens[i - 1])) {
            yield tokens[i - 1];
        }
        if (!opensType(tokens, i, ["enum"])) continue;
        for (let j = i + 1, end = closerOf(tokens, i); j < end; j++) {
            if (tokens[j - 1] === "{" || tokens[j - 1] === ",") yield tokens[j];
            if (tokens[j] === "(") j = closerOf(tokens, j);
        }
    }
}

/** @param {string[]} tokens A declaration. */
function* declaratorsOf(tokens) {
    let isInInitializer = false;
    for (let i = 0; i < tokens.length; i++) {
        const [before, token, next, afterNext] = [-1, 0, 1, 2].map((step) => tokens[i + step]);
        if (token === "=" || token === ",") isInInitializer = token === "=";
        const isTypeOfPointer = next === "(" && afterNext === "*";
        const endsName = ["(", ")", "[", "=", ",", ";"].includes(next) && !isTypeOfPointer;
        if (isName(token) && endsName && !isInInitializer && !TAG_KEYWORDS.includes(before)) {
            yield { name: token, isFunction: next === "(" };
        }
        // The name of a pointer to a function stands inside its first parentheses.
        if (OPENERS.includes(token) && !(token === "(" && next === "*")) i = closerOf(tokens, i);
    }
}

/**
 * @param {string} text
 * @returns {Names}
 */
export function findNames(text) {
    const definitions = text.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)/gm);
    const macros = new Set(Array.from(definitions, (match) => match[1]).filter(isName));
    const local = new Set(macros);
    const exported = new Set();
    const declared = [];
    const code = text.replace(COMMENT_OR_DIRECTIVE, (_, literal) => (literal ? '""' : " "));
    for (const { tokens, hasBody } of declarationsOf(code.match(TOKEN) ?? [])) {
        for (const name of tagsAndEnumeratorsOf(tokens)) local.add(name);
        const isLocal = tokens.includes("static") || tokens.includes("typedef");
        for (const { name, isFunction } of declaratorsOf(tokens)) {
            declared.push(name);
            if (isLocal) local.add(name);
            else if (isFunction ? hasBody : !tokens.includes("extern")) exported.add(name);
        }
    }
    return { all: new Set([...local, ...declared]), local, exported, macros };
}

/**
 * Changes each use of the names, except where a member of a structure is spelled the same.
 * @param {string} text
 * @param {Map<string, string>} newNames
 */
export function rename(text, newNames) {
    const matches = Array.from(text.matchAll(TOKEN)).filter(([token]) => !/^\/[*/]/.test(token));
    const tokens = matches.map(([token]) => token);
    /** @type {boolean[]} For each open bracket, whether it is the body of a structure. */
    const brackets = [];
    let result = "";
    let copied = 0;

    /** @param {number} i */
    function isMember(i) {
        const [before, next] = [tokens[i - 1], tokens[i + 1]];
        if (before === "." || before === "->") return true;
        if (before === "," && tokens.slice(Math.max(0, i - 5), i).includes("offsetof")) return true;
        if (brackets.at(-1)) return [";", ",", "[", ":"].includes(next);
        return brackets.at(-2) && tokens[i - 2] === "(" && before === "*" && next === ")";
    }

    for (const [i, token] of tokens.entries()) {
        if (OPENERS.includes(token)) brackets.push(opensType(tokens, i, ["struct", "union"]));
        if (CLOSERS.includes(token)) brackets.pop();
        // As in #include <limits.h>.
        const isHeader = tokens[i + 1] === "." && tokens[i + 2] === "h" && tokens[i + 3] === ">";
        if (newNames.has(token) && !isMember(i) && !isHeader) {
            const start = matches[i].index ?? 0;
            result += text.slice(copied, start) + newNames.get(token);
            copied = start + token.length;
        }
    }
    return result + text.slice(copied);
}
