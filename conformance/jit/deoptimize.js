// jit.deoptimize discards optimized code, and its frames go on in the tier below.
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing

let isArmed = false;

// A proxy is never inlined, so its callers are in a call when their code goes.
const discardIfArmed = new Proxy((fn) => {
    if (isArmed && hasJit) {
        jit.deoptimize(fn);
    }
}, {});

function keepsState(int, double, object) {
    let captured = int;
    const bump = () => captured++;
    const product = int * double;
    const before = currentTier();
    const operands = [int + 1, object.name, discardIfArmed(keepsState), bump(), captured];
    return { before, after: currentTier(), results: [product, ...operands] };
}

function recurses(depth, tiers) {
    if (depth === 0) {
        discardIfArmed(recurses);
        return 0;
    }
    const sum = depth * 0.5 + Reflect.apply(recurses, null, [depth - 1, tiers]);
    tiers.push(currentTier());
    return sum;
}

function whileArmed(action) {
    isArmed = true;
    const result = action();
    isArmed = false;
    return result;
}

const someArguments = (i) => [i, 0.5, { name: "kept" }];
heat(keepsState, someArguments);
const { before, after, results } = whileArmed(() => keepsState(...someArguments(3)));
show("state", results);
assertEqual([before, after], [topTier, lowerTier], "the tiers around the call");
assertTier(keepsState, "a discarded function", lowerTier);
heat(keepsState, someArguments);
assertTier(keepsState, "a function that is hot again");

heat(recurses, () => [3, []]);
assertTier(recurses);
const tiers = [];
show("recursion", whileArmed(() => recurses(5, tiers)));
assertEqual(tiers, Array(5).fill(lowerTier), "the tiers of the frames that were waiting");

if (hasJit) {
    const { baseline, interpreter } = jit.stats().deopt.frames_rebuilt;
    assert((hasBaseline ? baseline : interpreter) >= 6, `${lowerTier} frames were rebuilt`);
    assert(hasBaseline || baseline === 0, "no frame was rebuilt for a tier that is not in use");

    const cold = () => 1;
    jit.deoptimize(cold);
    assertTier(cold, "a function that had no code", "interpreter");
}
