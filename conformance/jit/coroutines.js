// Generators and async functions resume in compiled code, however they are resumed.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

let lastTier;

function* echo() {
    let total = 0;
    try {
        for (;;) {
            try {
                lastTier = currentTier();
                total += yield total;
            } catch (error) {
                total -= error;
            }
        }
    } finally {
        yield `closed at ${total}`;
    }
}

function* delegate(count) {
    for (let i = 0; i < count; i++) {
        lastTier = currentTier();
        yield* [i, -i];
    }
}

async function addAwaited(count) {
    let total = 0;
    for (let i = 0; i < count; i++) {
        try {
            total += await (i % 50 === 1 ? Promise.reject(i) : i);
        } catch (error) {
            total -= error;
        }
        lastTier = currentTier();
    }
    return total;
}

async function* halves(count) {
    for (let i = 0; i < count; i++) {
        lastTier = currentTier();
        yield (await i) / 2;
    }
}

function showHot(label, value) {
    show(label, value);
    assert(lastTier === topTier || isStressed, `${label} ran in ${topTier}, not ${lastTier}`);
}

const echoing = echo();
for (let i = 0; i < HOT_ITERATIONS; i++) {
    if (i % 10 === 1) {
        echoing.throw(i);
    } else {
        echoing.next(i);
    }
}
showHot("echo", echoing.next(1));
show("echo of other types", echoing.next(0.5), echoing.next("!"));
show("echo closed", echoing.return(7), echoing.next(), echoing.next());

// Delegation makes a loop of its own, which is entered and left at each step.
function* forever(value) {
    let count = 0;
    for (;;) {
        try {
            yield* [value];
        } finally {
            value = count++;
        }
    }
}
const endless = forever(0);
for (let i = 0; i < HOT_ITERATIONS; i++) {
    endless.next();
}
show("endless", endless.next());

showHot("delegate", [...delegate(HOT_ITERATIONS)].slice(-3));

function* compiledOnDemand() {
    yield currentTier();
}

if (hasJit && !isStressed) {
    jit.compile(compiledOnDemand, topTier);
    assertTier(compiledOnDemand);
    assertEqual(compiledOnDemand().next().value, topTier, "the tier of its first step");
}

runAsync(async () => {
    showHot("await", await addAwaited(HOT_ITERATIONS));
    let total = 0;
    for await (const half of halves(HOT_ITERATIONS)) {
        total += half;
    }
    showHot("async generator", total);
    assertNothingDeclined();
});
