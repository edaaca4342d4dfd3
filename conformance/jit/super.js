// `super` and default constructors are compiled in line, and follow each change of a prototype.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

function family() {
    class Base {
        constructor(a, b) {
            this.sum = a + b;
            this.count = arguments.length;
            this.maker = new.target.name;
            if (a === "throw") {
                throw new Error("from the base");
            }
        }

        method(x) {
            return this.sum + x;
        }

        get size() {
            return this.sum * 2;
        }

        static make() {
            return this.name;
        }
    }
    class Middle extends Base {}
    class Leaf extends Middle {
        field = 1;

        use(x) {
            return [super.method(x), super.size, super.missing, super["length"]];
        }

        static make() {
            return super.make();
        }
    }
    const run = (...given) => [new Leaf(given[0], given[1]), new Leaf(1, 2, 3).use(given[0]), Leaf.make()];
    return { Base, Middle, Leaf, run };
}

const accessor = (get) => ({ get, configurable: true });
const changes = {
    nothing() {},
    method: ({ Base }) => (Base.prototype.method = () => "replaced"),
    shadow: ({ Middle }) => (Middle.prototype.method = () => "shadowed"),
    deleted: ({ Base }) => delete Base.prototype.method,
    data: ({ Base }) => Object.defineProperty(Base.prototype, "size", { value: 7 }),
    getter: ({ Middle }) => Object.defineProperty(Middle.prototype, "size", accessor(() => "other")),
    "setter alone": ({ Middle }) => Object.defineProperty(Middle.prototype, "size", { set() {} }),
    appears: ({ Base }) => (Base.prototype.missing = 1),
    "below the parent": ({ Leaf }) => (Leaf.prototype.method = () => "unused"),
    "no parent": ({ Leaf }) => Object.setPrototypeOf(Leaf.prototype, null),
    "array as parent": ({ Leaf }) => Object.setPrototypeOf(Leaf.prototype, Object.assign([1, 2], { method: String })),
    "proxy as parent": ({ Leaf }) => Object.setPrototypeOf(Leaf.prototype, new Proxy({}, { get: (_, key) => () => key })),
    "proxy above": ({ Middle }) => Object.setPrototypeOf(Middle.prototype, new Proxy({}, { get: (_, key) => () => key })),
    "builtin getter": ({ Base }) =>
        Object.defineProperty(Base.prototype, "size", Object.getOwnPropertyDescriptor(Map.prototype, "size")),
    static: ({ Middle }) => (Middle.make = () => "static"),
    "other constructor": ({ Middle }) => Object.setPrototypeOf(Middle, function Other(a) { this.sum = a; }),
    "gives an object": ({ Middle }) => Object.setPrototypeOf(Middle, function Other() { return { use: String }; }),
    "builtin constructor": ({ Middle }) => Object.setPrototypeOf(Middle, Array),
    "bound constructor": ({ Base, Middle }) => Object.setPrototypeOf(Middle, Base.bind(null, 10)),
    "proxy constructor": ({ Base, Middle }) => Object.setPrototypeOf(Middle, new Proxy(Base, {})),
    "no constructor": ({ Middle }) => Object.setPrototypeOf(Middle, () => 1),
    "no function": ({ Middle }) => Object.setPrototypeOf(Middle, {}),
    null: ({ Middle }) => Object.setPrototypeOf(Middle, null),
};

for (const [name, change] of Object.entries(changes)) {
    const made = copyOf(family)();
    const before = heat(made.run, (i) => [i, 1]);
    assertTier(made.run);
    change(made);
    print(name, before, outcomeOf(made.run, [1, 2]), heat(made.run, (i) => [i, 1], 1500));
}

// Exits and throws inside the inlined constructors and getter.
const namesIn = (error) => error.stack.match(/at (new )?\w+/g).slice(0, 4).join();
for (const args of [[0.5, 1], ["a", "b"], [2 ** 30, 1], [1n, 1], ["throw"]]) {
    const { run } = copyOf(family)();
    heat(run, (i) => [i, 1]);
    try {
        show("exit", run(...args));
    } catch (error) {
        show("throw", error, namesIn(error));
    }
}

// One default constructor's code, for many classes with different parents.
const extend = (Parent) => class extends Parent {};
const build = (Class, x) => new Class(x, 2);
const classes = [family().Base, Array, Error, Object, extend(family().Leaf)].map(extend);
for (const Class of classes) {
    show("shared", heat(build, (i) => [Class, i]), outcomeOf(Class));
}
show("mixed", heat(build, (i) => [classes[i % 5], i]));
show("other target", heat((i) => Reflect.construct(classes[0], [i, 1], Map), (i) => [i]));

// The parent changes while its own constructor or getter runs.
{
    let change = null;
    class Base {
        constructor() {
            change?.();
        }

        get value() {
            change?.();
            return 1;
        }
    }
    class Derived extends Base {
        twice() {
            return super.value + super.value;
        }
    }
    const run = () => new Derived().twice();
    heat(run);
    let count = 0;
    change = () => ++count === 2 && Object.setPrototypeOf(Derived.prototype, { value: 10 });
    show("meanwhile", run(), run());
}

class Shape {
    constructor(width) {
        this.width = width;
    }

    area() {
        return this.width;
    }

    get sides() {
        return 4;
    }
}
class Square extends Shape {
    area() {
        return super.area() * super.sides;
    }
}
const areaOf = (width) => new Square(width).area();
show("in line", heat(areaOf, (i) => [i]));
assertAllocatesNothing(areaOf, "a default constructor and `super`");

class Sized extends Set {
    get size() {
        return super.size + 1;
    }
}
showSurprises("builtin", (set) => set.size, () => [new Sized([1])], [() => [Object.create(Sized.prototype)]]);

assertNothingDeclined();
