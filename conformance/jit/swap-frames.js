// Tiers come and go under running and suspended frames, which move to a tier that remains.
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager
// flags: --tiers=baseline,optimizing --stress=osr
// flags: --tiers=baseline,optimizing --stress=deopt

const BOTH = ["baseline", "optimizing"];
const SETS = [BOTH, ["baseline"], ["optimizing"], []];

function use(tiers) {
    if (hasJit) {
        jit.use(tiers);
        assertEqual(jit.tiers(), tiers, "what is in use");
    }
}

function assertAmong(tier, tiers, subject) {
    assert(tier === "interpreter" || tiers.includes(tier), `${subject} (${tier}) is in [${tiers}]`);
}

function assertTop(tier, tiers, subject) {
    if (hasJit && !isStressed) {
        assertEqual(tier, tiers.at(-1) ?? "interpreter", `the tier of ${subject}`);
    }
}

// Keeps a number, a borrowed argument, an assigned one and a captured variable across the swap.
function loopAcross(to, log) {
    let sum = 0.5;
    let captured = 0;
    const bump = () => ++captured;
    const seen = [];
    log = [...log];
    for (let i = 0; i < 2 * HOT_ITERATIONS; i++) {
        const tier = currentTier();
        if (i % HOT_ITERATIONS === HOT_ITERATIONS - 1 || i === HOT_ITERATIONS + 1) {
            seen.push(tier);
        }
        (i === HOT_ITERATIONS ? use : Array.isArray)(to);
        sum += i * bump();
    }
    log.push(sum, captured, arguments.length);
    return { seen, log };
}

function recurseAcross(depth, to, seen) {
    if (depth === 0) {
        to && use(to);
        return "";
    }
    const own = { depth };
    let text = recurseAcross(depth - 1, to, seen);
    seen.add(currentTier());
    for (let i = 0; i < 2; i++) {
        text += (own.depth + i) % 10;
    }
    seen.add(currentTier());
    return text;
}

function throwAcross(depth, to, log) {
    try {
        if (depth > 0) {
            return throwAcross(depth - 1, to, log);
        }
        to && use(to);
        throw new RangeError("from the bottom");
    } finally {
        log.push(depth);
    }
}

function* countAcross(step) {
    let total = 0;
    const read = () => total;
    try {
        for (const weight of [1, 2, 3]) {
            for (let i = 0; i < HOT_CALLS; i++) {
                total += step * weight;
                yield [read(), currentTier()];
            }
        }
    } finally {
        show("closed at", total);
    }
}

async function sumAcross(pause) {
    let sum = 0;
    for (let i = 0; i < HOT_ITERATIONS; i++) {
        sum += i / 4;
    }
    sum += await pause;
    return [sum, currentTier()];
}

function checkLoop(from, to) {
    use(from);
    const { seen, log } = copyOf(loopAcross)(to, ["start"]);
    show("loop", log);
    assertAmong(seen[1], to, "the next iteration");
    assertTop(seen[2], to, "the end of the loop");
}

function checkRecursion(from, to) {
    use(from);
    heat(recurseAcross, () => [3, null, new Set()], HOT_CALLS / 2);
    assertTier(recurseAcross, "the recursive function", from.at(-1) ?? "interpreter");
    const seen = new Set();
    show("recursion", recurseAcross(300, to, seen).slice(-30));
    seen.forEach((tier) => assertAmong(tier, to, "a frame that is returned to"));

    const log = [];
    heat(throwAcross, () => [3, null, []], HOT_CALLS / 2);
    show("exception", outcomeOf(throwAcross, [8, to, log]), log);
}

async function checkCoroutines(from, to) {
    use(from);
    const counter = copyOf(countAcross)(0.25);
    for (let i = 0; i < 2 * HOT_CALLS; i++) {
        counter.next();
    }
    const { promise, resolve } = Promise.withResolvers();
    const pending = copyOf(sumAcross)(promise);
    use(to);
    resolve(7);
    for (const [value, tier] of [counter.next().value, await pending]) {
        show("coroutine", value);
        assertAmong(tier, to, "a resumed coroutine");
    }
    counter.return();
}

function checkInlinedCallee(to) {
    use(BOTH);
    const outer = copyOf(function outer(action, list, x) {
        const point = { x, y: x / 2 };
        return innerCallee(action, list, point) + point.x;
    });
    const inlined = () => (hasJit ? jit.stats().tiers.optimizing.counters.calls_inlined : 0);
    const before = inlined();
    heat(outer, (i) => [i % 2 ? Array.isArray : Boolean, to, i]);
    assertTier(outer);
    assert(!hasJit || isStressed || inlined() > before, "the callee was inlined");
    show("inlined", outer(use, to, 21), outer(Boolean, to, 4));
}

function innerCallee(action, list, point) {
    action(list);
    return point.x * point.y;
}

// The rest of the builtin's loop has to run somewhere, and so has that of a later exit.
function checkInlinedBuiltin(to) {
    use(BOTH);
    const doubleAll = copyOf((list, action, tiers) => list.map((x) => (action(tiers), 2 * x)));
    heat(doubleAll, (i) => [[1, 2, i], i % 2 ? Array.isArray : Boolean, to]);
    const long = Array.from({ length: 2 * HOT_CALLS }, (_, i) => i);
    let calls = 0;
    const swapTwice = () => (++calls === 2 && use(to), calls === 50 && use(BOTH));
    show("builtin", doubleAll(long, swapTwice, to).slice(-3));
}

function checkFeedbackSurvives() {
    use(BOTH);
    const area = copyOf((shape) => shape.width * shape.height);
    const shape = { width: 1.5, height: 3 };
    heat(area, () => [shape]);
    use([]);
    assertTier(area, "a function without tiers", "interpreter");
    use(BOTH);
    assertTier(area, "a function that was hot before");
    const exits = exitCount();
    show("area", area(shape));
    assert(isStressed || exitCount() === exits, "its new code needs no exit");
    assert(!hasJit || jit.ir(area).includes("reason=shape"), "it still knows the shape");
}

// Each round takes one activation to the interpreter and back.
function checkStackStaysLevel() {
    let sum = 0;
    for (let round = 0; round < 600; round++) {
        use(round % 2 ? ["baseline"] : []);
        for (let i = 0; i < 3; i++) {
            sum += i;
        }
        if (round > 500) {
            assertTop(currentTier(), round % 2 ? ["baseline"] : [], `round ${round}`);
        }
    }
    show("rounds", sum);
}

runAsync(async () => {
    for (const from of SETS) {
        for (const to of SETS.filter((set) => set !== from)) {
            checkLoop(from, to);
            checkRecursion(from, to);
            await checkCoroutines(from, to);
        }
        checkInlinedCallee(from);
        checkInlinedBuiltin(from);
    }
    checkFeedbackSurvives();
    checkStackStaysLevel();
});
