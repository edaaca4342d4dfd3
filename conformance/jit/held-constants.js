// What a frame holds stays alive after an exit or a suspension, even if the optimizer knew it as a
// constant and no instruction will read it again.
// flags: --tiers=baseline,optimizing

// Each case gets `held` from `make`, and is compiled while that is a constant. Its last call drops
// every other reference, which also discards the code, and then asks whether `held` is alive.
const PRELUDE = `
    var held = make();
    var watcher = new WeakRef(watch(held));
    function drop(now) { if (now) held = null; }
    function probe(now) { if (now) std.gc(); return watcher.deref() !== undefined; }
    function dropAndProbe(now) { drop(now); return probe(now); }`;

const anObject = "() => ({})";
const aClass = "() => class { constructor(x) { this.x = x; } }";
const aBoundFunction = "() => dropAndProbe.bind(null)";

const cases = {
    "a variable": [anObject, "(now) => { const keep = held; return dropAndProbe(now); }"],
    "a variable set on one path": [
        anObject,
        "(now, i) => { let keep; if (now || i & 1) keep = held; return dropAndProbe(now); }",
    ],
    "a variable set in a loop": [
        anObject,
        "(now) => { let keep; for (let k = 0; k < 3; k++) if (k === 1) keep = held; return dropAndProbe(now); }",
    ],
    "a parameter of an inlined function": [anObject, "((inner) => (now) => inner(held, now))((keep, now) => dropAndProbe(now))"],
    "an overwritten parameter of an inlined function": [
        anObject,
        "((inner) => (now) => inner(held, now))((keep, now, absent) => { keep = absent; return dropAndProbe(now); })",
    ],
    "a member of a dead object": [
        anObject,
        "(now, i) => { const box = { held }; if (i & 1) i++; return dropAndProbe(now); }",
    ],
    "a variable of a dead closure": [
        anObject,
        "((wrap) => (now, i) => { const get = wrap(held); if (i & 1) i++; return dropAndProbe(now); })((x) => () => x)",
    ],
    "the prototype of a dead instance": [
        aClass,
        "(now, i) => { const instance = new held(i); if (i & 1) i++; return dropAndProbe(now); }",
        "(value) => value.prototype",
    ],
    "an extra argument of call": [anObject, "(now) => dropAndProbe.call(null, now, held)"],
    "a bound function that is being called": [aBoundFunction, "(now) => held(now)"],
    "the receiver of a bound function": ["() => ({ run: dropAndProbe.bind(null) })", "(now) => held.run(now)"],
    "a variable of a suspended generator": [
        anObject,
        "function* (now) { const keep = held; yield; }",
        undefined,
        "(now) => { const steps = subject(now); steps.next(); return dropAndProbe(now); }",
    ],
};

for (const [index, [name, [make, subject, watch, driver]]] of Object.entries(cases).entries()) {
    // Globals that are assigned once are constants, so every case needs names of its own.
    const source = `var make = ${make}, watch = ${watch ?? "(value) => value"}; ${PRELUDE}
        var subject = ${subject};
        [subject, ${driver ?? "subject"}]`;
    const names = /\b(held|watcher|drop|probe|dropAndProbe|make|watch|subject)\b/g;
    const [compiled, run] = (0, eval)(source.replace(names, `$1${index}`));
    heat(run, (i) => [false, i]);
    assertTier(driver ? run : compiled, name);
    const isAlive = run(true, 1);
    assert(isAlive, `${name} is kept alive`);
    show(name, isAlive);
}
assertNothingDeclined();

// The members of an enumeration or of a module's exports are constants until they change.
const Direction = { NONE: 0, FORWARD: 1, BACKWARD: -1 };
const twin = { NONE: 5, FORWARD: 6, BACKWARD: 7 };
const exported = { double: (x) => 2 * x, halve: (x) => x / 2 };
const advance = (x) => exported.double(x) + Direction.FORWARD;
const forwardOf = (directions) => directions.FORWARD;
const setForward = (directions, value) => (directions.FORWARD = value);
heat(forwardOf, (i) => [i & 1 ? Direction : twin]);
heat(setForward, () => [twin, 6]);
show("an enumeration", heat(advance, (i) => [i]));
if (isOptimizerUndisturbed) {
    assertEqual(jit.ir(advance).match(/reason=(shape|target)/g), null, "the checks of an enumeration");
}
for (const change of [
    () => setForward(Direction, 10),
    () => (exported.double = (x) => 3 * x),
    () => delete Direction.FORWARD,
    () => Object.defineProperty(Direction, "FORWARD", { get: () => 20 }),
]) {
    change();
    show("changed", advance(1), forwardOf(Direction), forwardOf(twin), heat(advance, (i) => [i]));
}
