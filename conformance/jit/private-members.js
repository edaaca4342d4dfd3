// Private fields, methods and brands are cached and compiled in line, and each class keeps its own.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr
// flags: --tiers=baseline,optimizing --stress=collect

function define(Base = Object) {
    return class extends Base {
        #count = 1;
        #other;
        static #made = 0;

        #double() {
            return this.#count * 2;
        }

        get #half() {
            return this.#count / 2;
        }

        set #half(value) {
            this.#count = value * 2;
        }

        static #next() {
            return ++this.#made;
        }

        static read(object) {
            return object.#count;
        }

        static write(object, value) {
            object.#other = value;
            return [object.#count++, object.#other, object.#count];
        }

        static call(object) {
            return object.#double();
        }

        static access(object) {
            return [(object.#half += 1), object.#count];
        }

        static has(object) {
            return [#count in object, #double in object];
        }

        static count(holder) {
            return holder.#next() > 0 && holder.#made > 0;
        }

        static alias(one, other) {
            one.#count = 5;
            other.#count = 6;
            return one.#count;
        }
    };
}

// Its subclasses put their members on any object.
function Stamp(object) {
    return object;
}

class Point {
    #x;
    #y = 2;

    constructor(x) {
        this.#x = x;
    }

    #sum() {
        return this.#x + this.#y;
    }

    step() {
        this.#x++;
        return this.#sum();
    }
}

const temporary = (x) => new Point(x).step();
show("temporary", heat(temporary, (i) => [i]));
assertAllocatesNothing(temporary, "a temporary with private members");
const stepOf = (point) => point.step();
show("given", heat(stepOf, (i) => [new Point(i)]));
assertAllocatesNothing(stepOf, "a private method's call");

const dictionary = (object) => ((object.a = object.b = 1), delete object.a, object);
const strangers = {
    plain: () => ({}),
    primitive: () => 1,
    text: () => "text",
    nothing: () => null,
    heir: (Class) => Object.create(new Class()),
    proxy: (Class) => new Proxy(new Class(), {}),
    "another evaluation": (Class, again) => new (again())(),
    subclass: (Class) => new (class extends Class {})(),
    frozen: (Class) => Object.freeze(new Class()),
    sealed: (Class) => Object.seal(new Class()),
    copied: (Class) => ({ ...new Class() }),
    assigned: (Class) => Object.assign(Object.create(Class.prototype), new Class()),
    dictionary: (Class) => dictionary(new Class()),
    "a prototype": (Class) => Object.getPrototypeOf(Object.create(new Class())),
    "stamped array": (Class) => new Class([1]),
    "stamped proxy": (Class) => new Class(new Proxy({}, { get: () => assert(false, "no trap runs") })),
    "stamped function": (Class) => new Class(() => 1),
    "the class": (Class) => Class,
};

for (const use of ["read", "write", "call", "access", "has"]) {
    for (const [name, make] of Object.entries(strangers)) {
        const again = copyOf(define);
        const Class = again(Stamp);
        const before = heat(Class[use], () => [new Class(), 3], HOT_CALLS / 2);
        const odd = () => [make(Class, again), "odd"];
        const met = outcomeOf(Class[use], odd());
        print(use, name, before, met, heat(Class[use], odd, 60), outcomeOf(Class[use], [new Class(), 4]));
    }
}

// Sites that are shared by many evaluations, of which the earlier ones are collected.
{
    const again = copyOf(define);
    let previous = new (again())();
    for (let round = 0; round < 24; round++) {
        const Class = again();
        const object = new Class();
        const uses = ["write", "call", "access", "read"].map((use) => Class[use]);
        print(uses.map((use) => heat(use, () => [object, round], 400)), heat(Class.count, () => [Class], 400));
        print(uses.map((use) => outcomeOf(use, [previous])));
        print(outcomeOf(Class.count, [class extends Class {}]), outcomeOf(Class.count, [again()]));
        print(heat(Class.alias, () => [object, new Class()], 400), Class.alias(object, object));
        previous = round % 2 ? object : {};
        std.gc();
    }
}

// Members are added once, and only to what is extensible.
for (const [name, make] of Object.entries({
    twice: (Class) => new Class({}),
    frozen: () => Object.freeze({}),
    fixed: () => Object.preventExtensions({}),
    bare: () => Object.create(null),
    proxy: () => new Proxy({}, {}),
    typed: () => new Uint8Array(1),
    dictionary: () => dictionary({}),
})) {
    const Class = copyOf(define)(Stamp);
    const stamp = copyOf((Made, object) => Made.call(new Made(object)));
    heat(stamp, () => [Class, {}]);
    print("stamp", name, heat(stamp, () => [Class, make(Class)], 1), heat(stamp, () => [Class, make(Class)], 500));
}

// A static field, or one of a prototype, may be taken for constant until something writes it.
class Settings {
    static #level = 1;
    static #unset;

    static level() {
        return Settings.#level;
    }

    static raise() {
        Settings.#level++;
    }

    static sum(count, at) {
        let sum = 0;
        for (let i = 0; i < count; i++) {
            sum += Settings.#level + (Settings.#unset ?? 0);
            if (i === at) {
                [Settings.#unset] = [10];
            }
        }
        return sum;
    }
}
for (let round = 0; round < 3; round++) {
    show("static", heat(Settings.level), Settings.raise(), Settings.level());
    show("static in a loop", Settings.sum(HOT_ITERATIONS, round ? HOT_ITERATIONS - 9 : -1));
    heat(Settings.raise);
}

// A field's initializer sees only those before it.
class Early {
    #first = this.peek?.();
    #second = 2;

    second() {
        return [this.#first, this.#second];
    }
}
const makeEarly = () => new Early().second();
show("in order", heat(makeEarly));
Early.prototype.peek = Early.prototype.second;
show("too early", outcomeOf(makeEarly), heat(makeEarly));

assertNothingDeclined();
