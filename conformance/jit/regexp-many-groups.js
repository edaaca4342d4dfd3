// Every builtin on patterns with many groups.
// flags: --tiers=none
// flags: --tiers=baseline,optimizing,regexp --stress=eager

for (const count of [30, 31, 32, 33, 64, 200]) {
    const words = Array.from({ length: count }, (_, i) => (i % 5 || i > 99 ? `(w${i};)` : `(?<n${i}>(?:β|${i}){1,3};)`));
    const subject = `w1; 5; w${count - 1}; ββ; w7;`;
    for (const flags of ["", "g", "y", "d"]) {
        const make = () => new RegExp(words.join("|"), flags);
        const match = make().exec(subject);
        show(`${count} ${flags}`, match, match.index, match.groups, make().test(subject), subject.search(make()));
        show("match", subject.match(make()), subject.split(make(), 2 * count).length);
        show("replace", subject.replace(make(), "[$2$31$99$&]"), subject.replace(make(), (...parts) => parts.length));
    }
}

// Searches that outgrow the first stack share a larger one, which some outgrow in turn.
const backtracks = /^(?:(a)|(b))*(?:c|(?=d))/;
for (const length of [100, 1000, 100, 100000, 1000, 3000]) {
    const subject = "ab".repeat(length);
    show(length, backtracks.test(subject), `${subject}c`.replace(backtracks, () => backtracks.test(`${subject}d`)));
}
