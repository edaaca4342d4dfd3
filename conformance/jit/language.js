// The parts of the language that a JIT is tempted to decline all reach the top tier.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

const features = {
    finallyOverrides(n) {
        const log = [];
        for (let i = 0; i < 4; i++) {
            try {
                try {
                    if (i === 0) continue;
                    if (i === 1) throw n;
                    if (i === 3) return log;
                } finally {
                    log.push(`inner ${i}`);
                }
            } catch (error) {
                log.push(error);
            } finally {
                log.push(`outer ${i}`);
            }
        }
    },
    withScope(n) {
        const scope = { a: n, hidden: 1, [Symbol.unscopables]: { hidden: true } };
        let hidden = 2;
        with (scope) {
            a += hidden++;
            return [a, hidden, (() => a)(), delete a, typeof a];
        }
    },
    directEval(n) {
        let local = 1;
        eval("var added = local + n; local++");
        return [added, local];
    },
    classes(n) {
        class Base {
            static made = 0;
            #secret = n;
            constructor() {
                new.target.made++;
            }
            get secret() {
                return this.#secret;
            }
            static owns(object) {
                return #secret in object;
            }
        }
        class Derived extends Base {
            field = super.secret + 1;
        }
        return [new Derived().field, Derived.made, Base.owns({}), Base.owns(new Derived())];
    },
    destructuring(n, { x = n, ...others } = { y: 1, z: 2 }, ...rest) {
        const [first, , third = x, ...tail] = [n, 0, undefined, 4, 5];
        return [first, third, tail, { ...others }, rest, Math.max(...tail)];
    },
    mappedArguments(n, other) {
        arguments[0]++;
        other = n;
        return [n, other, arguments.length, arguments[1]];
    },
    iteratorClosing(n) {
        const log = [];
        const endless = {
            [Symbol.iterator]: () => ({
                next: () => ({ value: n }),
                return: () => ({ count: log.push("closed") }),
            }),
        };
        try {
            for (const value of endless) {
                for (const inner of endless) {
                    log.push(inner);
                    break;
                }
                throw value;
            }
        } catch (error) {
            log.push(error);
        }
        return log;
    },
    closuresInLoops(n) {
        const readers = [];
        for (let i = 0; i < 3; i++) {
            readers.push(() => i + n);
        }
        return readers.map((read) => read());
    },
    deadZone(n) {
        const read = () => late;
        const early = outcomeOf(read);
        const late = n;
        return [early, read()];
    },
};

for (const [name, fn] of Object.entries(features)) {
    print(`${name}: ${heat(fn, (i) => [i])}`);
    // One whose guess has just failed is between two compilations.
    for (let i = 0; hasJit && i < HOT_CALLS && jit.tierOf(fn) !== topTier; i++) {
        outcomeOf(fn, [i]);
    }
    assertTier(fn);
}
assertNothingDeclined();
