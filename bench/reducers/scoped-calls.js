// Real calls inside a scope whose closure never escapes. The scope costs nothing only if the calls can
// do without it.
const words = Array.from({ length: 1000 }, (_, i) => ((i * 7919) % 1013).toString(7));
const common = new Set(words.slice(0, 100));

globalThis.scopedCalls = () => {
    let sum = 0;
    for (const word of words) {
        let score = word.length;
        const reward = (points) => (score += points);
        reward(common.has(word) ? 1 : 5);
        sum += reward(word.length);
    }
    return sum;
};
