// Programs that never end by themselves, and try to outlive an interrupt.

function recurse() {
    try {
        recurse();
    } catch {
        recurse();
    }
}

function* endless() {
    for (;;) {
        yield 1;
    }
}

const programs = {
    emptyLoop() {
        for (;;);
    },
    countingLoop() {
        for (let i = 0; i >= 0; i = (i + 1) & 0xff);
    },
    callingLoop() {
        const next = (i) => i ^ 1;
        for (let i = 0; i >= 0; i = next(i));
    },
    throwingLoop() {
        for (;;) {
            try {
                throw 1;
            } catch {
                continue;
            }
        }
    },
    recursionThatCatches: recurse,
    recursionWithoutLoops() {
        const branch = (depth) => depth && branch(depth - 1) + branch(depth - 1);
        branch(100);
    },
    recursionThroughGetters() {
        const tree = {
            depth: 100,
            get size() {
                const size = --this.depth && this.size + this.size;
                this.depth++;
                return size;
            },
        };
        globalThis.sink = tree.size;
    },
    recursionThroughConversions() {
        const tree = {
            depth: 100,
            valueOf() {
                const size = --this.depth && this + this;
                this.depth++;
                return size;
            },
        };
        globalThis.sink = +tree;
    },
    leavesCalledByBuiltin() {
        Iterator.from({ next: () => ({ done: false, value: 1 }) }).some((value) => !value);
    },
    generatorLoop() {
        for (const value of endless()) {
            globalThis.sink = value;
        }
    },
    generatorDrainedByBuiltin() {
        endless().some((value) => !value);
    },
    delegationWithNoLoop() {
        function* walk(depth) {
            if (depth) {
                yield* walk(depth - 1);
                yield depth;
                yield* walk(depth - 1);
            }
        }
        walk(60).some((value) => !value);
    },
    asyncCallsWithNoLoop() {
        const branch = async (depth) => depth && [branch(depth - 1), branch(depth - 1)];
        branch(60);
    },
    loopInGenerator() {
        (function* () {
            yield;
            for (;;);
        })().drop(1).next();
    },
};

globalThis.programCount = Object.keys(programs).length;
globalThis.nameOfProgram = (index) => Object.keys(programs)[index];
globalThis.runProgram = (index) => {
    globalThis.wasHandled = false;
    try {
        Object.values(programs)[index]();
    } finally {
        globalThis.wasHandled = true;
    }
};
