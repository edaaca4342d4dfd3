// A site whose guesses keep failing stops being compiled again.
// flags: --tiers=baseline,optimizing --jit filter=victim
// flags: --tiers=optimizing --jit filter=victim

const ROUNDS = 60;
const MOST_COMPILATIONS = 15;

// Each round is long enough to make the function hot, and then refutes what it has learned.
function showSettling(label, victim, argumentsOfRound) {
    const start = topTierCount("compiled");
    const counts = [];
    const outcomes = [];
    for (let round = 0; round < ROUNDS; round++) {
        const args = argumentsOfRound(round);
        outcomes.push(heat(victim, () => args));
        counts.push(topTierCount("compiled") - start);
    }
    print(`${label}: ${outcomes}`);
    assert(!hasJit || counts[0] > 0, `"${label}" was optimized`);
    assert(counts.at(-1) <= MOST_COMPILATIONS, `${counts.at(-1)} compilations suit "${label}"`);
    assertEqual(counts.at(-1), counts[ROUNDS / 2], `the last count of "${label}"`);
}

showSettling(
    "shapes",
    function victim(object) {
        return object.x;
    },
    (round) => [{ [`key${round}`]: 0, x: round }],
);
showSettling(
    "callees",
    function victim(callee) {
        return callee();
    },
    (round) => [new Function(`return ${round}`)],
);
showSettling(
    "operands",
    function victim(a, b) {
        return a * b;
    },
    (round) => [[2, 0, 2 ** 30, 0.5, "3", null][round % 6], -4],
);

const prototype = {};
const heir = Object.create(prototype);
showSettling(
    "a prototype that keeps changing",
    function victim(object) {
        return object.method();
    },
    (round) => {
        delete prototype.method;
        prototype.method = () => round;
        return [heir];
    },
);
