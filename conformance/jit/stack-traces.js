// Stack traces name the same functions, lines and columns in every tier, inlined or not.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const traceHere = () => new Error("made").stack;
const throughSmall = (make) => make();
const readX = (object) => object.x;

class Shape {
    constructor(make) {
        this.trace = make();
    }
    get computed() {
        return traceHere();
    }
}
class Square extends Shape {}

function* yieldsTrace() {
    yield traceHere();
}

function traceOfThrow(action, argument) {
    try {
        action(argument);
    } catch (error) {
        return error.stack;
    }
}

function captureBelow(hidden) {
    const target = {};
    Error.captureStackTrace(target, hidden);
    return target.stack;
}

const scenes = {
    nested: () => throughSmall(() => throughSmall(traceHere)),
    constructors: () => new Square(traceHere).trace,
    getter: () => Shape.prototype.computed,
    callback: () => [1].map(() => traceHere())[0],
    callAndBind: () => throughSmall.call(null, traceHere.bind(null)),
    generator: () => yieldsTrace().next().value,
    conversion: () => `${{ toString: traceHere }}`,
    nullReceiver: () => traceOfThrow(readX, null),
    notCallable: () => traceOfThrow(throughSmall, 1),
    undeclared: () => traceOfThrow(() => undeclared),
    builtinThrows: () => traceOfThrow((count) => "x".repeat(count), -1),
    captured: () => throughSmall(() => captureBelow()),
    capturedWithoutCallees: () => throughSmall(() => captureBelow(throughSmall)),
};

// Every call is compared, so each tier on the way up is.
function showOnlyTrace(label, scene) {
    const traces = new Set();
    for (let i = 0; i < HOT_CALLS; i++) {
        traces.add(Reflect.apply(scene, undefined, []));
    }
    print(`${label}:\n${[...traces].join("but also\n")}`);
    assertTier(scene, label);
}

function describeSite(site) {
    const place = `${site.getLineNumber()}:${site.getColumnNumber()}`;
    const callee = describe(site.getFunction());
    return `${site.getFunctionName()} ${place} ${callee} ${site.isNative()}\n`;
}

for (const [label, scene] of Object.entries(scenes)) {
    showOnlyTrace(label, scene);
}

// The first throw comes from code that has only ever succeeded.
const readsThroughSmall = (object) => throughSmall(() => readX(object)) + 1;
heat(readsThroughSmall, (i) => [{ x: i }]);
assertTier(readsThroughSmall);
print(traceOfThrow(readsThroughSmall, undefined));

// The scenes are hot already, and were compiled without the hook.
Error.prepareStackTrace = (_, sites) => sites.map(describeSite).join("");
for (const [label, scene] of Object.entries(scenes)) {
    showOnlyTrace(`prepared ${label}`, scene);
}
