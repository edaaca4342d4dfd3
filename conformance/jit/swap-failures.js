// A swap that fails changes nothing, and says why.
// flags: --tiers=baseline,optimizing

function twice(x) {
    return 2 * x;
}

function snapshot() {
    const { code_bytes, swaps, tiers } = jit.stats();
    return [jit.tiers(), jit.tierOf(twice), code_bytes, swaps, Object.keys(tiers)];
}

show("before", heat(twice, (i) => [i]));
if (hasJit) {
    const refusals = [
        [undefined, TypeError, /not an array/],
        ["baseline", TypeError, /not an array/],
        [["baseline", 3], TypeError, /item 1 is not a string/],
        [["baseline\0"], TypeError, /null character/],
        [Array(9).fill("baseline"), RangeError, /at most 8/],
        [[""], Error, /empty/],
        [["none", "baseline"], Error, /'none' beside/],
        [["baseline", "absent"], Error, /reheat-absent\.so': No such file/],
        [["baseline", `./${"long/".repeat(60)}absent.so`], Error, /absent\.so': No such file/],
        [["/"], Error, /not a regular file/],
    ];
    const before = snapshot();
    for (const [list, type, message] of refusals) {
        assertThrows(() => jit.use(list), type, message);
    }
    jit.use(["baseline", "optimizing", "baseline"]);
    assertEqual(snapshot(), before, "the state after failed and idle swaps");

    jit.use(["none"]);
    assertEqual(snapshot(), [[], "interpreter", 0, 1, before[4]], "the state without tiers");
    assertThrows(() => jit.compile(twice, "baseline"), RangeError, /no tier called/);
}
show("after", heat(twice, (i) => [i]));
