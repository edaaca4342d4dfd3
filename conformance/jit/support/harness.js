// What the programs in conformance/jit share. They also run on qjs-reference, which has no `jit`, and
// must print the same there: so results are printed, and claims about tiers are silent assertions.

const hasJit = typeof jit !== "undefined";
const tiersInUse = hasJit ? jit.tiers() : [];
const hasBaseline = tiersInUse.includes("baseline");
const hasOptimizer = tiersInUse.includes("optimizing");
const lowerTier = hasBaseline ? "baseline" : "interpreter";
const topTier = hasOptimizer ? "optimizing" : lowerTier;
const isStressed = execArgv.some((argument) => argument.startsWith("--stress"));

// Not a wrapper, which would report its own frame.
const currentTier = hasJit ? jit.currentTier : () => "interpreter";

// Enough to pass both default thresholds, also once the first has grown to its most.
const HOT_CALLS = 3000;
const HOT_ITERATIONS = 20000;

function describe(value) {
    if (Object.is(value, -0)) {
        return "-0";
    }
    if (typeof value === "bigint") {
        return `${value}n`;
    }
    if (typeof value === "string") {
        return JSON.stringify(value);
    }
    if (typeof value === "function") {
        return `function ${value.name}`;
    }
    if (Array.isArray(value) || ArrayBuffer.isView(value)) {
        return `[${Array.from(value, describe).join(", ")}]`;
    }
    if (typeof value === "object" && value !== null && !(value instanceof Error)) {
        const members = Object.keys(value).map((key) => `${key}: ${describe(value[key])}`);
        return `{${members.join(", ")}}`;
    }
    return String(value);
}

function outcomeOf(fn, args = []) {
    try {
        return describe(Reflect.apply(fn, undefined, args));
    } catch (error) {
        return `throws ${describe(error)}`;
    }
}

function show(label, ...values) {
    print(`${label}: ${values.map(describe).join(" ")}`);
}

function assert(condition, claim) {
    if (!condition) {
        throw new Error(`it is not true that ${claim}`);
    }
}

function assertEqual(actual, expected, subject) {
    if (describe(actual) !== describe(expected)) {
        throw new Error(`${subject} is ${describe(actual)}, not ${describe(expected)}`);
    }
}

function assertThrows(action, type, pattern) {
    const outcome = outcomeOf(action);
    assert(
        outcome.startsWith(`throws ${type.name}: `) && pattern.test(outcome),
        `"${outcome}" is a ${type.name} that matches ${pattern}`,
    );
}

function assertTier(fn, subject = fn.name, tier = topTier) {
    if (hasJit) {
        assertEqual(jit.tierOf(fn), tier, `the tier of ${subject}`);
    }
}

function assertNothingDeclined() {
    if (hasJit) {
        assertEqual(jit.stats().decline_reasons, {}, "what was declined");
    }
}

function exitCount() {
    return hasJit ? jit.stats().deopt.exits : 0;
}

function topTierCount(name) {
    return hasJit ? jit.stats().tiers[topTier][name] : 0;
}

// Whether claims about what the optimizer removes can be made.
const isOptimizerUndisturbed = hasOptimizer && !isStressed;

function assertAllocatesNothing(fn, subject) {
    if (isOptimizerUndisturbed) {
        const allocations = jit.ir(fn).match(/= (create|allocate|generic|call) .*/g);
        assertEqual(allocations, null, `what ${subject} allocates or calls`);
    }
}

function assertCallsNothing(fn, subject) {
    if (isOptimizerUndisturbed) {
        assertEqual(jit.ir(fn).match(/= (generic|call) .*/g), null, `what ${subject} calls`);
    }
}

function assertIrHas(fn, pattern, subject) {
    assert(!isOptimizerUndisturbed || pattern.test(jit.ir(fn)), `${subject} has ${pattern}`);
}

// A function with the same text, and no feedback or code yet. It sees only globals.
function copyOf(fn) {
    return (0, eval)(`(${fn})`);
}

// Calls from native code, so that `fn` gets hot itself instead of being inlined into its caller.
// Returns the last outcome.
function heat(fn, makeArguments = () => [], calls = HOT_CALLS) {
    for (let i = 1; i < calls; i++) {
        try {
            Reflect.apply(fn, undefined, makeArguments(i));
        } catch {
            // Functions that throw must get hot too.
        }
    }
    return outcomeOf(fn, makeArguments(calls));
}

// Heats a fresh copy of `fn` on the usual arguments before each surprise, so that every surprise
// meets code that guessed otherwise. Then heats it on the surprise, which tests the next guess.
// Arguments come from functions, since a call may change them. Returns the exits at first meetings.
function showSurprises(label, fn, usual, surprises) {
    let exits = 0;
    for (const [index, surprise] of surprises.entries()) {
        const copy = copyOf(fn);
        const before = heat(copy, usual);
        assertTier(copy, `${label} before surprise ${index}`);
        const args = surprise();
        exits -= exitCount();
        const surprised = outcomeOf(copy, args);
        exits += exitCount();
        const accustomed = heat(copy, surprise, HOT_CALLS / 3);
        const after = outcomeOf(copy, usual(HOT_CALLS));
        print(`${label} ${index}: ${before}; ${surprised}; ${accustomed}; ${after}`);
    }
    return exits;
}

// As above, where the optimizer is expected to have made a guess that some surprise refutes.
function showFailedGuesses(label, fn, usual, surprises) {
    const exits = showSurprises(label, fn, usual, surprises);
    assert(!hasOptimizer || isStressed || exits > 0, `a guess failed in ${label}`);
}

// Turns lists of arguments that no call changes into surprises.
function fixed(...argumentLists) {
    return argumentLists.map((args) => () => args);
}

// A failed assertion in a job must fail the program.
function runAsync(main) {
    main().catch((error) => {
        print(error, error.stack);
        std.exit(1);
    });
}
