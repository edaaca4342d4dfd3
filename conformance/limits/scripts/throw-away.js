// Makes functions that are compiled, run and dropped.

let made = 0;

// Goes through jit.compile, since running each one until it is hot would take minutes.
globalThis.compileAndDrop = (count) => {
    for (const end = made + count; made < end; made++) {
        const fn = new Function("point", `return point.x + ${made}`);
        jit.compile(fn, globalThis.topTier);
        if (Reflect.apply(fn, undefined, [{ x: 1 }]) !== made + 1) {
            throw new Error(`function ${made} is wrong`);
        }
    }
};

// These get hot by themselves, at a site that caches them, and are part of a cycle.
globalThis.heatAndDrop = (count) => {
    for (const end = made + count; made < end; made++) {
        const fn = new Function("point", `for (let i = 0; i < 20000; i++) point.key${made} = i`);
        fn.self = fn;
        fn({});
    }
};
