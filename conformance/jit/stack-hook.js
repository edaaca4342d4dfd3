// Error.prepareStackTrace gets the very closure that is running, even if it is first set while
// that closure is virtual.
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=deopt

let caller;

function spy(isLooking) {
    if (eval("isLooking")) {
        Error.prepareStackTrace = (error, sites) => sites[1].getFunction();
        caller = new Error().stack;
        Error.prepareStackTrace = undefined;
        caller(false);
    }
}

function subject(isLooking) {
    let calls = 0;
    const closure = (looks) => {
        calls++;
        spy(looks);
        return calls;
    };
    return [closure(isLooking), calls, caller === closure];
}

print(heat(subject, () => [false]));
assertTier(subject);
assert(!isOptimizerUndisturbed || !/create.* aux=2 /.test(jit.ir(subject)), "it is virtual");
print(outcomeOf(subject, [true]));
print(heat(subject, () => [true]));
