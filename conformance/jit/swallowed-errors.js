// An error that the engine throws and drops, as it closes an iterator, leaves no trace to be built.
// flags: --tiers=baseline,optimizing
// flags: --tiers=optimizing

function* failing(fails) {
    if (fails) {
        missingGlobal;
    }
    yield 1;
}

function first(fails) {
    for (const item of failing(fails)) {
        return item;
    }
}

function forward(fails) {
    return first.call(this, fails);
}

print(heat(forward, () => [false]));
assertTier(forward);
// An error that gets no stack is offered to the hook by each frame of script that it passes.
Error.prepareStackTrace = (error, sites) => {
    print(sites[0].getFunctionName());
};
print(outcomeOf(forward, [true]));
