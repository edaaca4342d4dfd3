// Whatever the optimizer builds by recursion is either compiled or declined, however deep it goes.
// flags: --tiers=baseline,optimizing

function nestLoops(depth, body) {
    for (let level = 0; level < depth; level++) {
        body = `for (let i${level} = 0; i${level} < 1; i${level}++) { ${body} }`;
    }
    return body;
}

// Each calls the next from its innermost loop, so that inlining adds their depths up.
let chain = (x) => x + 1;
for (let level = 0; level < 8; level++) {
    chain = new Function("next", `return (x) => { ${nestLoops(8, "x = next(x);")} return x; }`)(chain);
}
show("inlined loops", heat(chain, (i) => [i]));
assertTier(chain, "inlined loops");

const deepest = new Function("x", `${nestLoops(60, "x++;")} return x;`);
show("loops", heat(deepest, (i) => [i]));

let bound = (x) => x * 2;
for (let level = 0; level < 600; level++) {
    bound = bound.bind(null);
}
const callBound = new Function("bound", "return (x) => bound(x)")(bound);
show("bound functions", heat(callBound, (i) => [i]));
assertTier(callBound, "bound functions");

const links = "list = { next: list };".repeat(200);
const makeList = new Function("x", `let list = x; ${links} return list;`);
const lengthOf = (list) => (list?.next === undefined ? 0 : 1 + lengthOf(list.next));
for (let i = 0; i < HOT_CALLS * 6; i++) {
    Reflect.apply(makeList, undefined, [i]);
}
show("virtual objects", lengthOf(makeList(0)));
assertTier(makeList, "virtual objects");
