// Uses private members, `super`, builtins with no frame and objects that are one block with their
// state. `finished` has the outcome if nothing failed.

class Base {
    #items;

    constructor(...items) {
        this.#items = items;
    }

    #count() {
        return this.#items.length;
    }

    get size() {
        return this.#count();
    }
}

class Derived extends Base {
    #more = [1];

    get size() {
        return super.size + this.#more.length;
    }
}

function* twice(value) {
    yield value;
    yield [value];
}

const LARGE = 3n ** 200n;
let unit = 0;

function gather() {
    const seen = [new Derived(1, 2).size];
    const source = { a: 1, b: 2, c: 3, method() {} };
    for (const key in { ...source }) {
        seen.push(key.slice(0, 2));
    }
    for (const pair of new Map([[1, 2]])) {
        seen.push(pair);
    }
    for (const character of `β${String.fromCharCode(unit++ % 128)}`) {
        seen.push(character.length);
    }
    seen.push(...twice(4), source.method.bind(null, 1).name, gather.bind(null).length);
    seen.push(seen.find((item) => item === 3), ((LARGE * 9n) / LARGE) % 5n);
    return seen;
}

globalThis.start = function () {
    globalThis.finished = undefined;
    globalThis.finished = gather();
};
