// Paths that meet only to be tested each get a branch of their own, and go the same ways.
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=deopt

class Shape {}
const isSmall = (x) => typeof x === "number" && x < 3;
const isEither = (x, y) => isSmall(x) || y === null;
const isShape = (x) => x instanceof Shape || (typeof x === "object" && x !== null && x.isShape);
const orZero = (x) => x ?? 0;
const find = (x, y) => (x === 1 ? 0 : y === 1 ? 1 : -1);
const pick = (x, y) => (x ? { x } : y ? null : undefined);
const firstIsSet = (x) => (x ? "set" : "unset");
const hasPair = (x, y) => [x, y, 2].some((item) => item === 1);

// Each is tested in each of the ways below.
const conditions = [
    "isSmall(a)",
    "!isEither(a, b)",
    "isShape(a)",
    "isSmall(a) === isSmall(b)",
    "isSmall(a) && !isSmall(b) || isShape(b)",
    "orZero(a)",
    "find(a, b) >= 0",
    "find(a, b) === 1",
    "pick(a, b) == null",
    "pick(a, b) !== undefined",
    "firstIsSet(a ? b : 0) === 'set'",
    "hasPair(a, b)",
    "a ? b === 1 : true",
    "typeof a === 'object'",
];
const uses = [
    (c) => `return (${c}) ? "yes" : "no";`,
    (c) => `const kept = ${c}; if (kept) return [kept, a]; return [b, kept];`,
    (c) => `return (${c}) || ((${c}) ? "never" : b);`,
    (c) => `let n = 0; do { n++; [a, b] = [b, a]; } while ((${c}) && n < 4); return n;`,
    (c) => `const box = { was: ${c} }; if (box.was) box.then = 1; return box;`,
    (c) => `let seen = ${c}; const read = () => seen; if (seen) seen = 7; return read();`,
];
const values = [0, 1, 5, 1.5, NaN, "", "s", null, undefined, true, new Shape(), { isShape: 1 }];
const pairs = values.flatMap((a) => values.map((b) => [a, b]));

for (const condition of conditions) {
    for (const [index, use] of uses.entries()) {
        const subject = new Function("a", "b", use(condition));
        heat(subject, (i) => pairs[i % pairs.length]);
        let sum = 0;
        for (const text of pairs.map((pair) => outcomeOf(subject, pair))) {
            for (let i = 0; i < text.length; i++) sum = (sum * 31 + text.charCodeAt(i)) | 0;
        }
        show(`${condition}, use ${index}`, sum);
    }
}
assertNothingDeclined();
assert(!hasOptimizer || topTierCount("counters").branches_threaded > 0, "joins were undone");

// No bool is made, and no test is made twice.
const isBetween = (x, low, high) => x >= low && x <= high;
const classify = (x) => (isBetween(x, 1, 5) ? (x >= 1 ? "in" : "impossible") : "out");
show("classify", heat(classify, (i) => [i % 8]), classify(3));
if (isOptimizerUndisturbed) {
    assertEqual(jit.ir(classify).match(/ bool v/g), null, "the bools of an inlined predicate");
    assertEqual(jit.ir(classify).match(/= branch/g).length, 2, "its branches");
}

// A method that one shape has tells the shape, and one that two share does not.
class Animal {
    describe() {
        return this.sound() + this.legs;
    }
}
class Dog extends Animal {
    legs = 4;
    sound() {
        return "woof";
    }
}
class Bird extends Animal {
    wings = 2;
    legs = 2;
    sound() {
        return "tweet";
    }
}
class Fish {
    fins = 3;
    legs = 0;
    describe(other) {
        return this.legs + (other ?? "");
    }
}
const zoo = () => [new Dog(), new Bird(), new Fish()];
const tell = (animal) => animal.describe();
show("zoo", heat(tell, (i) => [zoo()[i % 3]]), zoo().map(tell));
assertTier(tell);
const reshape = (animal) => animal.describe((delete animal.fins, "!"));
show("reshaped", heat(reshape, (i) => [zoo()[i % 3]]), zoo().map(reshape));
