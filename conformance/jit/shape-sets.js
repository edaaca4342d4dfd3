// Once an access has chosen among shapes, later ones rely on it, and each shape's path calls its own
// method. Whatever changes the object in between, they do what the interpreter does.
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing --jit verify=on
// flags: --tiers=baseline,optimizing --stress=deopt

function assertIrCount(fn, pattern, count) {
    if (isOptimizerUndisturbed) {
        assertEqual(jit.ir(fn).match(pattern)?.length ?? 0, count, `${pattern} in ${fn.name}`);
    }
}

// Of the properties, `id` is at one index in all of them, and `size` is not.
class Figure {
    #secret = 1;
    id = 7;
    static reveal = (figure) => figure.size + figure.#secret++ + figure.#secret;
    shared(extra) {
        return this.size + extra;
    }
}
class Square extends Figure {
    size = 2;
    area(scale) {
        return this.size * this.size * scale;
    }
    get label() {
        return "square";
    }
    set label(text) {
        this.text = text;
    }
    visit(box) {
        box.count++;
    }
    check(value) {
        return value;
    }
}
class Circle extends Figure {
    isRound = true;
    size = 3;
    area(scale) {
        return 3 * this.size * scale;
    }
    get label() {
        delete this.isRound;
        return "circle";
    }
    set label(text) {
        this.size = text;
    }
    visit(box) {
        globalThis.visitor = box;
    }
    check(value) {
        throw value;
    }
}
class Line extends Figure {
    from = 0;
    to = 4;
    size = 4;
    label = "line";
    area() {
        return 0;
    }
    visit(box) {
        return box;
    }
    check(value) {
        if (value % 2) throw new RangeError(`${value} is odd`);
        return -value;
    }
}
Figure.prototype.dimensions = 2;
Square.prototype.zero = 0;
Circle.prototype.zero = -0;
Line.prototype.zero = false;

const classes = [Square, Circle, Line];
const figure = (i) => new classes[i % classes.length]();
const usual = (i) => [figure(i), i % 5];
const first = (change) => () => [change(new Square()), 1];
const surprises = [
    first((square) => Object.assign(square, { other: 1 })),
    first((square) => Object.assign(square, { size: "big", id: 0.5 })),
    first((square) => Object.freeze(square)),
    first((square) => Object.preventExtensions(square)),
    first((square) => Object.defineProperty(square, "id", { writable: false })),
    first((square) => Object.setPrototypeOf(square, Circle.prototype)),
    first((square) => (delete square.id, square)),
    first(() => "text"),
];

function resultOf(fn, args) {
    try {
        return Reflect.apply(fn, undefined, args);
    } catch (thrown) {
        return { thrown };
    }
}

// Shows it on each usual shape, and then on the others with the code that was made for those.
function showSubject(fn) {
    heat(fn, usual);
    assertTier(fn);
    // The harness is hot too, so results are described only once the exits have been counted.
    const exits = exitCount();
    const results = [0, 1, 2, 3, 4, 5].map((i) => resultOf(fn, usual(i)));
    assert(isStressed || exitCount() === exits, `${fn.name} stays in its code`);
    show(fn.name, ...results);
    for (const surprise of surprises) {
        const args = surprise();
        print(`  ${outcomeOf(fn, args)} ${describe(args[0])}`);
    }
}

const subjects = {
    loads: (o) => [o.size, o.id, o.size],
    stores(o, n) {
        "use strict";
        const size = o.size;
        o.id = n;
        o.size = size + 1;
        return [o.id, o.size];
    },
    constants: (o) => [o.size, o.dimensions, o.zero, o.missing],
    adds(o, n) {
        const size = o.size;
        o.isRound = n;
        return [size, o.isRound, o.size, o.id];
    },
    deletes: (o) => [o.size, delete o.id, o.size, o.id],
    getters: (o) => [o.size, o.label, o.size, o.isRound],
    setters(o, n) {
        const size = o.size;
        o.label = n;
        return [size, o.size, o.text];
    },
    privates: (o) => Figure.reveal(o),
    fixedKey(o, n) {
        const key = n < 9 ? "size" : "id";
        o[key] = o.id + n;
        return o[key];
    },
    aliased(o, n) {
        const other = n % 2 ? o : figure(n);
        const size = o.size;
        other.extra = 1;
        return [size, o.extra, o.size];
    },
    fewerShapesLater: (o) => (o.size === 4 ? o.id : [o.size, o.id]),
    onOneBranch: (o, n) => [n % 2 ? o.size : 0, o.id, o.size],
    loop(o, n) {
        let sum = o.id;
        for (let i = 0; i < n; i++) sum += o.size;
        return sum;
    },
    loopThatReshapes(o, n) {
        let sum = o.id;
        for (let i = 0; i < n; i++) {
            sum += o.size;
            if (i === 1) delete o.id;
        }
        return sum;
    },
    aliasFromMemory(o, n) {
        registry.latest = o;
        const size = o.size;
        registry.all()[0].isRound = n;
        return [size, o.isRound, o.size, o.id];
    },
    conversionReshapes(o, n) {
        const reshaper = { valueOf: () => (delete o.id, n) };
        return [o.size, +reshaper, o.size, o.id];
    },
    prototypeChanges: (o) => [o.size, (Object.setPrototypeOf(o, Line.prototype), o.zero), o.size],
    becomesAccessor(o) {
        const size = o.size;
        Object.defineProperty(o, "id", ACCESSOR);
        return [size, o.id];
    },
    reshapedOnOneBranch(o, n) {
        const size = o.size;
        if (n % 2) delete o.id;
        return [size, o.id, o.size];
    },
    reshapedBeforeThrow(o, n) {
        const size = o.size;
        try {
            if (n % 2) fail(delete o.id);
        } catch {
            return [o.id, o.size];
        }
        return [size, o.id];
    },
    replacedInLoop(o, n) {
        let sum = o.id;
        for (let i = 0; i < n; i++) {
            sum += o.size;
            o = figure(i);
        }
        return sum + o.size;
    },

    method: (o, n) => [o.area(n), o.size],
    inheritedMethod: (o, n) => o.shared(n),
    argumentReshapes: (o, n) => o.area((delete o.id, n)),
    methodThatThrows: (o, n) => [o.check(n), o.size],
    caught(o, n) {
        try {
            return [o.check(n), o.id];
        } catch (error) {
            return [error, o.size];
        } finally {
            o.id = 0;
        }
    },
    virtualArgument(o, n) {
        const box = { count: n };
        globalThis.visitor = null;
        const same = o.visit(box) === box;
        box.count *= 2;
        return [same, box.count, globalThis.visitor];
    },
    methodInLoop(o, n) {
        let sum = 0;
        for (let i = 0; i < n; i++) sum += o.area(i);
        return sum;
    },
    inlinedCaller: (o, n) => subjects.method(o, n)[0] + o.id,
    conditional: (o, n) => (n % 2 ? twice : negate)(n),
    conditionalBuiltins: (o, n) => (n % 2 ? Math.abs : Math.floor)(-n / 2),
    oneTargetTwice: (o, n) => choose(n)(n),
    chosenInLoop: (o, n) => search(n)(n),
    keptCallee(o, n) {
        const chosen = n % 2 ? twice : negate;
        return [chosen(n), chosen];
    },
    calleeAsArgument(o, n) {
        const chosen = n % 2 ? Line.prototype.visit : nameOf;
        return chosen(chosen);
    },
    calleeInVirtual(o, n) {
        const box = { chosen: n % 2 ? twice : negate };
        return [box.chosen(n), box.chosen];
    },
    calleeInClosure(o, n) {
        const chosen = n % 2 ? twice : negate;
        const recall = () => chosen;
        return [chosen(n), recall()];
    },
    neverReturns: (o, n) => (n % 2 ? fail : Circle.prototype.check)(n),
    withCallback: (o, n) => (n % 2 ? sumOf : countOf)((item) => item > n),
};

const ACCESSOR = { get: () => "computed" };
const registry = {
    latest: null,
    all() {
        return Object.values(this);
    },
};

function twice(x) {
    return 2 * x;
}
function negate(x) {
    return -x;
}
function fail(x) {
    throw new Error(`failed on ${x}`);
}
function choose(n) {
    if (n === 0) return twice;
    if (n === 1) return negate;
    return twice;
}
function search(n) {
    for (let i = 0; i < 3; i++) {
        if (i === n) return twice;
    }
    return negate;
}
const nameOf = (fn) => fn.name;
const sumOf = (fn) => [1, 2, 3].reduce((sum, item) => sum + fn(item), 0);
const countOf = (fn) => [1, 2, 3].filter(fn).length;

Object.values(subjects).forEach(showSubject);

// Only the first access asks for the shape, unless the others differ by it.
function alike(o) {
    const size = o.size;
    o.id = size;
    return o.id + o.dimensions;
}
show("alike", heat(alike, usual));
assertIrCount(alike, /= branch/g, classes.length - 1);
assertIrCount(alike, /= check .*shape/g, 1);

const unlike = (o) => o.id + o.size;
show("unlike", heat(unlike, usual));
assertIrCount(unlike, /= check .*shape/g, 1);

// The method is not chosen a second time, and an exit inside it finds its caller's frame. These
// methods are new, since the surprises above have taught the others to expect more than ints.
class Tile extends Square {
    area(scale) {
        return this.size * this.size * scale;
    }
}
class Disc extends Circle {
    area(scale) {
        return 3 * this.size * scale;
    }
}
const unspoiled = (i) => new [Tile, Disc, Line][i % classes.length]();
const usualUnspoiled = (i) => [unspoiled(i), 1 + (i % 5)];
function areaOf(o, scale) {
    return o.area(scale);
}
show("area", heat(areaOf, usualUnspoiled));
assertIrCount(areaOf, /= branch/g, classes.length - 1);
assertIrCount(areaOf, /= check .*shape/g, 1);
assertCallsNothing(areaOf, "areaOf");
const tracing = { valueOf: () => new Error().stack.match(/at \w+/g).join().length };
const scales = [0, 1].flatMap((i) => [0.5, tracing].map((scale) => () => [unspoiled(i), scale]));
showFailedGuesses("inside a method", areaOf, usualUnspoiled, scales);

// Code that is entered in a loop knows nothing of what was asked before the loop.
function longLoop(o) {
    let sum = o.size;
    for (let i = 0; i < HOT_ITERATIONS; i++) {
        sum += o.size + (o.id ?? 0) + o.area(1);
        if (i === HOT_ITERATIONS - 10) delete o.id;
    }
    return sum;
}
show("long loop", ...[0, 1, 2, 0].map((i) => longLoop(figure(i))));

// Anything may happen to the object while a generator is suspended.
function* suspended(o) {
    yield o.size;
    yield [o.id, o.size];
}
function resumes(o, n) {
    const steps = suspended(o);
    const size = steps.next().value;
    if (n % 2) delete o.id;
    return [size, steps.next().value];
}
showSubject(resumes);

// What the prototypes had when the code was made may change.
const readConstants = (o) => [o.size, o.dimensions, o.shared(1), o.area(1)];
for (const change of [
    () => (Circle.prototype.dimensions = 3),
    () => (Line.prototype.shared = () => "own"),
    () => delete Square.prototype.area,
]) {
    const copy = copyOf(readConstants);
    heat(copy, usual);
    assertTier(copy, "readConstants");
    change();
    show("changed", ...[0, 1, 2].map((i) => outcomeOf(copy, usual(i))));
}
assertNothingDeclined();
