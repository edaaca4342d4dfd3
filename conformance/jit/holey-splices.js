// Removing and slicing parts of an array with holes moves blocks, and gives what the engine's steps
// would, whichever form the array and the part are left in.
// flags:
// flags: --tiers=baseline --stress=eager
// flags: --stress=collect

// In a pattern, a letter is an element and a dot is a hole.
function fromPattern(pattern, makeElement = (letter) => letter) {
    const array = new Array(pattern.length);
    for (let i = pattern.length - 1; i >= 0; i--) {
        if (pattern[i] !== ".") array[i] = makeElement(pattern[i]);
    }
    return array;
}

const dump = (array) => `${array.length}:${Object.entries(array).join(" ")}`;

// Stale values past the end, or a wrong count of elements, show once the array grows.
function dumpAndGrow(array) {
    const before = dump(array);
    array.push("y");
    array[array.length + 2] = "z";
    const grown = dump(array);
    for (let i = 0; i < array.length; i++) array[i] ??= "-";
    return `${before} > ${grown} > ${array.join("")}`;
}

const patterns = [".a", "a.b", "..ab", "ab.cd", ".a.b.", "a..b...", "...a"];
for (const pattern of patterns) {
    for (let start = -2; start <= pattern.length + 1; start++) {
        for (const count of [-1, 0, 1, 2, 3, 2 ** 31 - 1]) {
            const array = fromPattern(pattern);
            const slice = array.slice(start, count);
            const removed = array.splice(start, count);
            print(pattern, start, count, [slice, removed, array].map(dumpAndGrow).join(" | "));
        }
    }
}

// The block may end before the length, or have holes written past it.
const uneven = [
    () => Object.assign(fromPattern("a.b"), { length: 1000 }),
    () => Object.assign(fromPattern("a.b"), { length: 2 ** 31 - 1 }),
    () => Object.assign([], { 1: "a", 3: "b", 20: "c" }),
    () => Object.assign(fromPattern("a.b.c.d.e"), { length: 4 }),
];
for (const [index, make] of uneven.entries()) {
    for (const [start, count] of [[0, 2], [2, 5], [3, 1], [10, 500], [-3, 2], [-1, 1]]) {
        const array = make();
        // The engine would visit each index after the part.
        if (array.length > 1000 && start >= 0) continue;
        const removed = array.splice(start, count);
        print("uneven", index, start, count, dump(removed), "|", dump(array));
    }
}

function showSplice(label, array, ...args) {
    const outcome = outcomeOf(() => dump(Array.prototype.splice.apply(array, args)));
    print(`${label}: ${outcome} | ${dump(array)}`);
}

const usual = () => fromPattern("a.b..c");
for (const args of [[], [1], [undefined, 2], [1, undefined], [1.5, 2], [1, 2.5], ["1", "2"], [1, 2, "x"]]) {
    showSplice(`arguments ${describe(args)}`, usual(), ...args);
}

const shrunk = usual();
showSplice("shrunk by an argument", shrunk, 1, { valueOf: () => (shrunk.length = 2) });

class Subclass extends Array {}
const changes = {
    "not extensible": Object.preventExtensions,
    sealed: Object.seal,
    frozen: Object.freeze,
    "fixed length": (array) => Object.defineProperty(array, "length", { writable: false }),
    "fixed element": (array) => Object.defineProperty(array, 2, { configurable: false }),
    named: (array) => Object.assign(array, { name: "n" }),
    "own constructor": (array) => Object.assign(array, { constructor: undefined }),
    subclass: (array) => Object.setPrototypeOf(array, Subclass.prototype),
    "filled from behind": (array) => Object.setPrototypeOf(array, ["p", "q", "r", "s"]),
};
for (const [label, change] of Object.entries(changes)) {
    showSplice(label, change(usual()), 0, 1);
    showSplice(label, change(usual()), 4, 2);
}

// Each element has one owner afterwards.
{
    const references = [];
    const alive = () => references.map((reference) => reference.deref()?.letter ?? "").join("");
    let array = fromPattern("a.b.c.d", (letter) => {
        const element = { letter };
        references.unshift(new WeakRef(element));
        return element;
    });
    let slice = array.slice(0, 3);
    array.splice(1, 4);
    show("owners", alive());
    slice = null;
    show("owners", alive());
    array = null;
    show("owners", alive());
}

{
    const array = fromPattern("a.b.c.d");
    const keys = [];
    for (const key in array) keys.push(key, array.splice(1, 2).length);
    show("during for-in", keys, dump(array));
}

// Compiled code sees the array change its form under it.
function drain(array) {
    let text = "";
    while (array.length) {
        text += `${array[0]}${array[array.length - 1]}${array.splice(array.length >> 1, 1).length} `;
    }
    return text;
}
show("drained", heat(drain, () => [fromPattern("ab.cd.e")]));
assertTier(drain);

// These change the realm, so they come last.
const species = Object.getOwnPropertyDescriptor(Array, Symbol.species);
Object.defineProperty(Array, Symbol.species, { value: Subclass });
show("species", usual().splice(0, 3) instanceof Subclass, usual().slice(0, 3) instanceof Subclass);
Object.defineProperty(Array, Symbol.species, species);
const exposed = usual();
Array.prototype[3] = "inherited";
showSplice("element of the prototype", exposed, 0, 2);
