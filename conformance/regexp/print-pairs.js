// Prints what every builtin makes of random pairs of a pattern and a subject, a line for each pair.
//
// usage: ENGINE print-pairs.js FIRST_SEED PAIR_COUNT
import { Random } from "../differential/random.js";
import { PatternGenerator } from "./generator.js";

const SUBJECTS_PER_PATTERN = 4;
const TEMPLATES = ["", "-", "[$&]", "$1$2", "$`|$'", "$$$01$10$0$", "$<n0>$<", "\u20ac$1"];

/** @param {RegExpMatchArray | null} match */
const describe = (match) => match && [[...match], match.index, match.groups, match.indices];

/** @type {(regexp: RegExp, subject: string, random: Random) => unknown[]} */
function observe(regexp, subject, random) {
    const uses = [
        () => describe(regexp.exec(subject)),
        () => regexp.test(subject),
        () => describe(subject.match(regexp)),
        () => subject.search(regexp),
        () => subject.split(regexp, random.pick([undefined, undefined, 0, 1, 3, -1])),
        () => subject.replace(regexp, random.pick(TEMPLATES)),
        () =>
            subject.replace(
                regexp,
                (...parts) =>
                    `<${parts.filter((part) => part !== subject).map((part) => JSON.stringify(part))}>`,
            ),
    ];
    return uses.map((use) => {
        regexp.lastIndex = random.chance(0.6) ? 0 : random.between(-1, subject.length + 1);
        return [use(), regexp.lastIndex];
    });
}

/** @param {PatternGenerator} generator */
function tryToCompile({ source, flags }) {
    try {
        return new RegExp(source, flags);
    } catch {
        return null;
    }
}

let seed = Number(scriptArgs[1]);
for (let remaining = Number(scriptArgs[2]); remaining > 0; seed++) {
    const random = new Random(seed);
    const generator = new PatternGenerator(random);
    const regexp = tryToCompile(generator);
    for (let i = 0; regexp && i < SUBJECTS_PER_PATTERN && remaining > 0; i++, remaining--) {
        const subject = generator.subject();
        print(JSON.stringify([seed, String(regexp), subject, ...observe(regexp, subject, random)]));
    }
}
