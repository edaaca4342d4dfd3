// Objects that each have a layout of their own must not make the search for a shape slow.

// While this lives, the engine makes no new empty shape, which is when it would grow its table.
globalThis.empty = {};

function timeLayouts(finish) {
    const start = os.cputime();
    Array.from({ length: 150000 }, (_, i) => finish({ [`only${i}`]: i, spare: 0 }));
    return os.cputime() - start;
}

if (hasJit) {
    // An object that has lost a property is not in the table, and so gives the measure.
    const measure = timeLayouts((object) => (delete object.spare, object));
    assert(timeLayouts(Object.freeze) < 10 * measure, "freezing many layouts takes linear time");
}
