// Prints all that the host of host.c hears as promises are used within and between two realms.
/* global listen, enqueue, runJobs, hostThen, countBlocks, otherGlobal */

// Each realm evaluates this for itself.
function makeCases() {
    const later = (value) => Promise.resolve().then(() => value);
    class Derived extends Promise {}
    async function* generate(value) {
        yield value;
        return await value;
    }
    return {
        values: {
            number: () => 1,
            object: () => ({}),
            fulfilled: () => Promise.resolve(2),
            rejected: () => Promise.reject(3),
            pending: () => later(4),
            "rejected later": () => later(Promise.reject(5)),
            subclass: () => Derived.reject(6),
            thenable: () => ({ then: (resolve) => resolve(7) }),
        },
        uses: {
            await: async (value) => [await value],
            return: async (value) => value,
            throw: async (value) => {
                throw value;
            },
            executor: (value) => new Promise((resolve) => resolve(value)),
            handler: later,
            then: (value) => Promise.prototype.then.call(Promise.resolve(value), (x) => [x]),
            finally: (value) => later(0).finally(() => value),
            all: (value) => Promise.all([value, value]),
            allSettled: (value) => Promise.allSettled([value, later(0)]),
            generator(value) {
                const generator = generate(value);
                return [generator.next(), generator.next(), generator.return(value)].pop();
            },
            async "for await"(value) {
                for await (const element of generate(value)) {
                    return element;
                }
            },
        },
    };
}

const realms = [globalThis, otherGlobal()];
const cases = realms.map((realm) => realm.eval(`(${makeCases})()`));

function trace(use, make, isHooked) {
    const log = [];
    const seen = [];
    const nameOf = (value) => {
        if (Object(value) !== value) {
            return String(value);
        }
        const index = seen.includes(value) ? seen.indexOf(value) : seen.push(value) - 1;
        return `${value instanceof Object ? "own" : "foreign"}#${index}`;
    };
    listen((...event) => log.push(event.map(nameOf).join(" ")), isHooked);
    const tick = (count) => enqueue(() => (log.push(count), count < 12 && tick(count + 1)));
    tick(0);
    const result = use(make());
    log.push(nameOf(result));
    hostThen(result, (value) => log.push(`gives ${nameOf(value)}`));
    log.push(runJobs());
    return log.join();
}

for (const isHooked of [false, true]) {
    for (const [user, { uses }] of cases.entries()) {
        for (const [maker, { values }] of cases.entries()) {
            for (const [useName, use] of Object.entries(uses)) {
                for (const [valueName, make] of Object.entries(values)) {
                    const label = `${useName} in ${user}, ${valueName} of ${maker}`;
                    print(`${label}: ${trace(use, make, isHooked)}`);
                }
            }
        }
    }
}

const before = countBlocks();
const objects = Array.from({ length: 10000 }, () => ({}));
print(`blocks for an object: ${Math.round((countBlocks() - before) / objects.length)}`);

// The runtime is freed with jobs in its queue, and with a function that waits for good.
for (const use of Object.values(cases[0].uses)) {
    use(1);
    use(new Promise(() => {}));
}
