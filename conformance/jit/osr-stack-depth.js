// A million entries into optimized code and exits from it, in one activation, use no stack.
// flags: --tiers=baseline,optimizing --stress=osr,deopt --jit filter=cycle
// flags: --tiers=optimizing --stress=osr,deopt --jit filter=cycle

const TRANSITIONS = 1_000_000;
const MOST_ROUNDS = 2000;
// The frame that asks is larger in some tiers than in others.
const TOLERATED_LEVELS = 4;

// The filter keeps this in the interpreter, so that its frames have one size.
function reachableDepth() {
    try {
        return 1 + reachableDepth();
    } catch {
        return 0;
    }
}

function hasCycledEnough() {
    return !hasJit || Math.min(topTierCount("osr_entries"), exitCount()) >= TRANSITIONS;
}

function cycle(next) {
    const depthBefore = reachableDepth();
    let at = 0;
    for (let round = 0; round < MOST_ROUNDS; round++) {
        for (let i = 0; i < 7 * 7000; i++) {
            // Each load needs checks of its own, and any check may be made to fail.
            at = next[next[next[next[at]]]];
        }
        if (hasCycledEnough()) {
            break;
        }
    }
    return { at, levelsLost: depthBefore - reachableDepth() };
}

const { at, levelsLost } = cycle([1, 2, 3, 4, 5, 6, 0]);
show("position", at);
assert(hasCycledEnough(), `${exitCount()} exits and their entries are enough`);
assert(Math.abs(levelsLost) <= TOLERATED_LEVELS, `${levelsLost} levels are within tolerance`);
