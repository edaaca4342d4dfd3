// The methods of the jit object, and what they say about wrong arguments.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing

function addAndReport(a, b) {
    return [a + b, currentTier()];
}

function* countToTwo() {
    yield 1;
    yield currentTier();
}

function checkCompile(tier) {
    const fn = copyOf(addAndReport);
    assertEqual(fn(1, 2), [3, "interpreter"], "a first call");
    assertTier(fn, "a cold function", "interpreter");

    const before = jit.stats();
    assertEqual(jit.compile(fn, tier), undefined, "the result of jit.compile");
    const after = jit.stats();
    assertTier(fn, "a function compiled on demand", tier);
    assertEqual(fn(3, 4), [7, tier], "a call after jit.compile");
    assert(after.tiers[tier].compiled > before.tiers[tier].compiled, "the compilation counts");
    assert(after.code_bytes > before.code_bytes, "its code counts");

    const generator = copyOf(countToTwo);
    jit.compile(generator, tier);
    assertTier(generator, "a generator compiled on demand", tier);
    assertEqual(generator().next().value, 1, "what it yields first");
}

function checkCurrentTierTakesNoExit() {
    const fn = copyOf(addAndReport);
    heat(fn, (i) => [i, 1]);
    const exits = exitCount();
    assertEqual(fn(1, 1), [2, topTier], "a hot call");
    assertEqual(exitCount(), exits, "the number of exits");
    assertTier(fn);
}

function checkIr() {
    const fn = copyOf((a, b) => a * b);
    if (!hasOptimizer) {
        assertThrows(() => jit.ir(fn), Error, /no optimizing tier/);
        return;
    }
    heat(fn, (i) => [i, 3]);
    assert(/mul/i.test(jit.ir(fn)), "the IR has the multiplication");
    assertEqual(fn(6, 7), 42, "a call after jit.ir");
}

function checkStatsFormat() {
    const { format, tiers, deopt } = jit.stats();
    assertEqual(format, 1, "the format");
    assertEqual(Object.keys(tiers), tiersInUse, "the list of tiers");
    for (const tier of Object.values(tiers)) {
        for (const key of ["compiled", "declined", "compile_ms", "osr_entries"]) {
            assert(tier[key] >= 0, `a tier has ${key}`);
        }
        assertEqual(typeof tier.counters, "object", "the type of a tier's counters");
    }
    assertEqual(Object.keys(deopt.frames_rebuilt), ["baseline", "interpreter"], "rebuilt frames");
    assertEqual(
        Object.keys(deopt.materialized),
        ["object", "array", "closure", "context", "context_extension"],
        "what may be materialized",
    );
}

function checkWrongArguments() {
    const notInScript = [undefined, 1, {}, Math.abs, addAndReport.bind(), new Proxy(heat, {})];
    for (const value of notInScript) {
        assertThrows(() => jit.compile(value, topTier), TypeError, /jit\.compile/);
        assertThrows(() => jit.deoptimize(value), TypeError, /jit\.deoptimize/);
        assertThrows(() => jit.ir(value), TypeError, /jit\.ir/);
    }
    assertThrows(() => jit.tierOf({}), TypeError, /jit\.tierOf/);
    assertTier(Math.abs, "a native function", "interpreter");
    assertThrows(() => jit.compile(addAndReport, "nosuch"), RangeError, /nosuch/);
    assertThrows(() => jit.compile(addAndReport), RangeError, /no tier/);
    assertThrows(() => jit.compile(addAndReport, Symbol()), TypeError, /symbol/);
}

if (hasJit) {
    const flag = execArgv.find((argument) => argument.startsWith("--tiers="));
    assertEqual(`--tiers=${jit.tiers()}`, flag, "jit.tiers()");
    tiersInUse.forEach(checkCompile);
    checkCurrentTierTakesNoExit();
    checkIr();
    checkStatsFormat();
    checkWrongArguments();
}
show("sum", addAndReport(20, 22)[0]);
