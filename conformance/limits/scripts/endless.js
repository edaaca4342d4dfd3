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
    generatorLoop() {
        for (const value of endless()) {
            globalThis.sink = value;
        }
    },
    generatorDrainedByBuiltin() {
        endless().some((value) => !value);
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
