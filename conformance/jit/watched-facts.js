// A running frame sees at once a change to a prototype or global that its code relies on.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager

const CHANGE_AT = HOT_ITERATIONS;

// Evaluates `expression` in one long loop, and runs `change` from a call in the middle of it.
function showChange(label, subject, expression, change) {
    const seen = [];
    const observe = (i, tier, value) => {
        if (seen.at(-1)?.value !== value) {
            seen.push({ i, value });
        }
        if (i === CHANGE_AT) {
            assertEqual(tier, topTier, `the tier before "${label}"`);
            change(subject);
        }
    };
    const loop = new Function(
        "subject",
        "observe",
        `for (let i = 0; i < CHANGE_AT + HOT_ITERATIONS / 2; i++) {
            let value;
            try {
                value = ${expression};
            } catch (error) {
                value = error.message;
            }
            observe(i, currentTier(), value);
        }`,
    );
    // A proxy is never inlined, so the change comes during a call and not after an exit.
    loop(subject, new Proxy(observe, {}));
    show(label, seen);
    assertEqual(seen.at(-1).i, CHANGE_AT + 1, `the iteration that saw "${label}"`);
}

const top = (subject) => Object.getPrototypeOf(Object.getPrototypeOf(subject));
const grandchild = () => Object.create(Object.create({ method: () => 1, constant: 1 }));
const prototypeChanges = {
    assigned: (subject) => (top(subject).method = () => 2),
    defined: (subject) => Object.defineProperty(top(subject), "method", { value: () => 2 }),
    "made a getter": (subject) => top(subject).__defineGetter__("method", () => () => 2),
    deleted: (subject) => delete top(subject).method,
    "shadowed between": (subject) => (Object.getPrototypeOf(subject).method = () => 2),
    "shadowed by the object": (subject) => (subject.method = () => 2),
    "cut off": (subject) => Object.setPrototypeOf(Object.getPrototypeOf(subject), null),
};
for (const [label, change] of Object.entries(prototypeChanges)) {
    showChange(`method ${label}`, grandchild(), "subject.method()", change);
}
showChange("absent, then added", grandchild(), "subject.extra ?? 0", (subject) => {
    top(subject).extra = 1;
});
showChange("assigned by hot code", grandchild(), "subject.constant", (subject) => {
    const store = (object) => (object.constant = 2);
    heat(store, () => [{ method: null, constant: 1 }]);
    store(top(subject));
});
showChange("setter added", function () {}, "(value = new subject(), value.x = 1, value.x)", (F) => {
    Object.defineProperty(F.prototype, "x", { get: () => 2, set() {} });
});

function Replaced() {}
showChange("prototype replaced", new Replaced(), "subject instanceof Replaced", () => {
    Replaced.prototype = {};
});

var globalVariable = 1;
let globalLexical = 1;
function globalFunction() {
    return 1;
}
globalThis.deleted = 1;
globalThis.shadowed = 1;
showChange("var", null, "globalVariable + 1", () => (globalVariable = "a"));
showChange("let", null, "globalLexical + 1", () => globalLexical++);
showChange("function", null, "globalFunction()", () => (globalThis.globalFunction = () => 2));
showChange("global deleted", null, "deleted", () => delete globalThis.deleted);
showChange("global shadowed", null, "shadowed", () => std.evalScript("let shadowed = 2"));
showChange("global added", null, "typeof late", () => (globalThis.late = 1));
showChange("builtin", null, "Math.sqrt(4)", () => (Math.sqrt = () => 3));
showChange("string method", "a", "subject.charCodeAt(0)", () => {
    String.prototype.charCodeAt = () => 0;
});

assert(!hasOptimizer || jit.stats().deopt.invalidations > 0, "some code was discarded");
