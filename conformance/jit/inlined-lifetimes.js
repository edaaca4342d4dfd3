// Inlining releases nothing sooner than a call would, and survives a release that closes a cell.
// flags: --tiers=baseline,optimizing

let watcher;
function watched() {
    const object = {};
    watcher = new WeakRef(object);
    return object;
}
const isAlive = () => watcher.deref() !== undefined;

function overwrite(parameter) {
    parameter = null;
    return parameter ?? isAlive();
}
function overwriteFirst(parameter, absent) {
    parameter = absent;
    return parameter ?? isAlive();
}
const boundOverwrite = overwrite.bind(null);
const boundIsAlive = isAlive.bind(null);
const target = new (class {
    set property(parameter) {
        parameter = null;
        this.answer = parameter ?? isAlive();
    }
})();

const callers = [
    () => overwriteFirst(watched()),
    () => overwrite.call(null, { member: watched() }),
    () => overwrite.apply(null, [watched()]),
    () => isAlive.apply(null, null, { member: watched() }),
    () => boundOverwrite(watched()),
    () => ({ member: watched(), boundIsAlive }).boundIsAlive(),
    () => [1, 2].reduce(() => isAlive(), watched()),
    () => {
        target.property = watched();
        return target.answer;
    },
];
for (const caller of callers) {
    const outcomes = new Set(Array.from({ length: 2 * HOT_CALLS }, () => outcomeOf(caller)));
    assertTier(caller, String(caller));
    print(...outcomes);
}

// The cells of mapped arguments do not keep their generator alive.
function* share(shared) {
    yield [
        () => shared,
        (holder) => {
            const before = shared;
            holder.generator = null;
            shared = before + 41;
        },
        arguments.length,
    ];
}
const results = new Set();
for (let i = 0; i < 2 * HOT_CALLS; i++) {
    const holder = { generator: share(1) };
    const [read, update] = holder.generator.next().value;
    Reflect.apply(update, undefined, [holder]);
    results.add(read());
    if (i === HOT_CALLS) assertTier(update);
}
print(...results);
