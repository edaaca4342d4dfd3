// One or two lines for each of the engine's bugs that host-shim/patches/fixes mends.

const rope = (text) => text + "x".repeat(600);
const flat = (text) => [...rope(text)].join("");

function show(label, action) {
    try {
        print(`${label}: ${action()}`);
    } catch (error) {
        print(`${label}: ${error.name}`);
    }
}

const formerKey = () => Object.keys(JSON.parse('{"k1": 1}'))[0];

function lockedWithRoom() {
    const array = [1, 2];
    array.pop();
    return Object.defineProperty(array, "length", { writable: false });
}

show("append to a former key", () => ({ [formerKey() + "s"]: 1 }).k1s);

show("rope == flat", () => rope("a") == flat("a"));
show("rope as a key", () => new Set([1, 2, 3, 4, 5, 6, 7, 8, flat("a")]).has(rope("a")));
show("rope beside a BigInt", () => 9007199254740992n < "9007199254740993" + " ".repeat(600));
show("rope as a name", () => {
    const named = Object.defineProperty(() => new Error().stack, "name", { value: rope("a") });
    return named().includes("at axx");
});

show("shorten a sparse array", () => {
    const array = Array.from({ length: 12 }, (_, index) => index);
    array[100] = 1;
    array.length = 2;
    return Object.keys(array);
});

show("append past a read-only length", () => {
    const array = lockedWithRoom();
    array[1] = 2;
    return array.length;
});
show("refused append", () => {
    // eslint-disable-next-line no-sparse-arrays
    const array = Object.preventExtensions([, 1]);
    Reflect.defineProperty(array, 5, { value: 1 });
    return array.length;
});

show("search past the length", () => {
    const array = [0];
    return array.indexOf(1, { valueOf: () => array.push(1) * 0 });
});
show("spread by another iterator", () => {
    const methods = [[].values, () => [7].values()];
    return [...Object.defineProperty([1], Symbol.iterator, { get: () => methods.shift() })];
});

show("negative BigInt", () => -5n < new Float64Array([-2])[0]);

show("concat past the longest string", () => {
    const piece = "x".repeat(2 ** 20);
    try {
        return piece.concat(...Array(2100).fill(piece)).length;
    } catch (error) {
        return error.message;
    }
});

// This one slows every later append, so it comes last.
show("append to a setter", () => {
    let seen = 0;
    Object.defineProperty(Object.prototype, 0, { set() { seen++; }, configurable: true });
    [].push(1);
    [][0] = 1;
    delete Object.prototype[0];
    return seen;
});
