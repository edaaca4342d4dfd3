// Runs in two realms, of which one is then given the other's global object. Says which realm
// each error or new object comes from when hot code calls across.

function recurse() {
    return recurse() + 1;
}

globalThis.makers = {
    nullReceiver: (value) => value.x,
    notCallable: (value) => value(),
    notConstructor: (value) => new value(),
    undeclared: (value) => globalThis.eval("absent") + value,
    localDeadZone(value) {
        const early = value ?? (() => late)();
        const late = early;
        return late;
    },
    ownDeadZone: new Function("value", "if (!value) late; let late; return late"),
    conversion: (value) => (value ? 1 : Symbol()) * 2,
    builtin: (value) => "x".repeat(value ? 1 : -1),
    overflow: (value) => value ?? recurse(),
    conversionInClosure(value) {
        const convert = () => (value ?? Symbol()) * 2;
        return [convert()];
    },
    callInClosure: (value) => [(() => value())()],
    callsBack: (value) => globalThis.back(value),
    regexp: () => /x/,
    mapped: (value) => [value].map((item) => item),
    rest: (...values) => values,
    arguments() {
        return arguments;
    },
    global: () => Math,
    array: () => [],
    object: () => ({}),
    closure: () => () => {},
    sloppyReceiver() {
        return this;
    },
};
globalThis.ReturnsPrimitive = class extends Object {
    constructor(value) {
        return value ?? 1;
    }
};
globalThis.ForgetsSuper = class extends Object {
    constructor(value) {
        return value ?? undefined;
    }
};

function originOf(call, callee, argument) {
    let made;
    try {
        made = Reflect.apply(call, undefined, [callee, argument]);
    } catch (error) {
        made = error;
    }
    return `${made?.constructor.name} from ${made instanceof Object ? "here" : "there"}`;
}

// Asks once of code that has only seen the harmless argument, and again when it has seen both.
function describeCalls(label, expression, callee) {
    const call = new Function("callee", "argument", `return ${expression}`);
    for (let i = 0; i < 3000; i++) {
        originOf(call, callee, Object);
    }
    if (jit.tierOf(call) !== globalThis.topTier) {
        throw new Error(`${label} is not in the top tier`);
    }
    // Relaxation stops at the call that changes realm, but the call is inlined all the same.
    if (label === "conversionInClosure" && jit.tierOf(call) === "optimizing") {
        if (!/caller=/.test(jit.ir(call))) {
            throw new Error(`${label} is not inlined`);
        }
    }
    const origins = new Set();
    for (let i = 0; i < (label === "overflow" ? 3 : 600); i++) {
        origins.add(originOf(call, callee, null));
    }
    return `${label}: ${[...origins]}`;
}

globalThis.describeOrigins = (other) => {
    const { makers, ReturnsPrimitive, ForgetsSuper, Math } = other;
    other.back = (value) => [value.x];
    return [
        ...Object.keys(makers).map((name) => describeCalls(name, "callee(argument)", makers[name])),
        describeCalls("boxed receiver", "callee.call(1)", makers.sloppyReceiver),
        describeCalls("returns a primitive", "new callee(argument)", ReturnsPrimitive),
        describeCalls("forgets super", "new callee(argument)", ForgetsSuper),
        describeCalls("class without new", "callee()", ForgetsSuper),
        describeCalls("foreign builtin", "callee(argument ? 1 : 1n)", Math.abs),
    ].join("\n");
};
