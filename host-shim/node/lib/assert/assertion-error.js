// AssertionError, and the message that it gets when the caller gives none.

/** @type {Record<string, string>} */
const HEADINGS = {
    strictEqual: "Expected values to be strictly equal:",
    deepStrictEqual: "Expected values to be strictly deep-equal:",
    deepEqual: "Expected values to be loosely deep-equal:",
    notStrictEqual: 'Expected "actual" to be strictly unequal to:',
    notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
    notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};
/** Two values that are together no longer than this are shown on one line. */
const SHORT = 12;
const MOST_DIFF_CELLS = 1e6;

/** @param {unknown} value @returns {string} */
const show = (value) =>
    require("../util/inspect.js").inspect(value, {
        compact: false,
        customInspect: false,
        depth: 1000,
        maxArrayLength: Infinity,
        sorted: true,
        getters: true,
    });

/** @param {unknown} value */
const isObject = (value) => Object(value) === value;

/** Marks the lines that are not in the longest common subsequence. @param {string[]} left @param {string[]} right */
function diffLines(left, right) {
    /** @param {number} i @param {number} j */
    const same = (i, j) =>
        left[i] === right[j] || left[i] === `${right[j]},` || `${left[i]},` === right[j];
    if (left.length * right.length > MOST_DIFF_CELLS) {
        return [...left.map((line) => `+ ${line}`), ...right.map((line) => `- ${line}`)];
    }
    const common = Array.from({ length: left.length + 1 }, () => new Uint32Array(right.length + 1));
    for (let i = left.length - 1; i >= 0; i--) {
        for (let j = right.length - 1; j >= 0; j--) {
            common[i][j] = same(i, j)
                ? common[i + 1][j + 1] + 1
                : Math.max(common[i + 1][j], common[i][j + 1]);
        }
    }
    const lines = [];
    for (let i = 0, j = 0; i < left.length || j < right.length;) {
        if (i < left.length && j < right.length && same(i, j)) {
            lines.push(`  ${left[i].length > right[j].length ? left[i] : right[j]}`);
            i++;
            j++;
        } else if (
            j === right.length ||
            (i < left.length && common[i + 1][j] >= common[i][j + 1])
        ) {
            lines.push(`+ ${left[i++]}`);
        } else {
            lines.push(`- ${right[j++]}`);
        }
    }
    return lines;
}

/** @param {unknown} actual @param {unknown} expected @param {string} operator */
function describeDifference(actual, expected, operator) {
    const [left, right] = [show(actual), show(expected)];
    const areObjects = isObject(actual) && isObject(expected);
    if (left === right) {
        return `Values have same structure but are not reference-equal:\n\n${left}\n`;
    }
    const heading =
        operator === "strictEqual" && areObjects
            ? 'Expected "actual" to be reference-equal to "expected":'
            : HEADINGS[operator];
    const lines = diffLines(left.split("\n"), right.split("\n"));
    if (!(left + right).includes("\n")) {
        if (
            left.length + right.length <= SHORT &&
            !isObject(actual) &&
            !isObject(expected) &&
            (actual !== 0 || expected !== 0)
        ) {
            return `${heading}\n\n${left} !== ${right}\n`;
        }
        let column = 0;
        while (left[column] === right[column]) {
            column++;
        }
        if (column > 2 && left.length + right.length < 80) {
            lines.push(`  ${" ".repeat(column)}^`);
        }
    }
    return `${heading}\n+ actual - expected\n\n${lines.join("\n")}`;
}

/** @param {unknown} actual @param {unknown} expected @param {string} operator */
function defaultMessage(actual, expected, operator) {
    const shown = show(actual);
    switch (operator) {
        case "strictEqual":
        case "deepStrictEqual":
            return describeDifference(actual, expected, operator);
        case "notStrictEqual":
        case "notDeepStrictEqual": {
            const isIdentity = operator === "notStrictEqual" && isObject(actual);
            const heading = isIdentity
                ? 'Expected "actual" not to be reference-equal to "expected":'
                : HEADINGS[operator];
            return shown.includes("\n")
                ? `${heading}\n\n${shown}\n`
                : heading + (shown.length > 5 ? "\n\n" : " ") + shown;
        }
        case "deepEqual":
            return `${HEADINGS[operator]}\n\n${shown}\n\nshould loosely deep-equal\n\n${show(expected)}`;
        case "notDeepEqual":
            return `${HEADINGS[operator]}\n\n${shown}`;
        default:
            return `${shown} ${operator} ${show(expected)}`;
    }
}

class AssertionError extends Error {
    /** @param {{ message?: unknown, actual?: unknown, expected?: unknown, operator?: string }} details */
    constructor({ message, actual, expected, operator }) {
        super(String(message ?? defaultMessage(actual, expected, String(operator))));
        const hidden = { writable: true, configurable: true };
        Object.defineProperty(this, "name", { ...hidden, value: "AssertionError [ERR_ASSERTION]" });
        Object.defineProperty(this, "stack", { ...hidden, value: this.stack });
        this.name = "AssertionError";
        this.generatedMessage = !message;
        this.code = "ERR_ASSERTION";
        this.actual = actual;
        this.expected = expected;
        this.operator = operator;
    }

    toString() {
        return `${this.name} [${this.code}]: ${this.message}`;
    }
}

module.exports = { AssertionError, show };
