// Work whose compilation takes much stack, and a way to run it with the least stack that will do.
let body = "sum += read(point);";
for (let depth = 0; depth < 12; depth++) {
    body = `for (let i${depth} = 0; i${depth} < 1; i${depth}++) { ${body} }`;
}
var nested = new Function("read", "point", `let sum = 0; ${body} return sum`);
const readX = (point) => point.x;

globalThis.work = function () {
    let sum = 0;
    for (let i = 0; i < 3000; i++) {
        sum += nested(readX, { x: 1 }) + /((((a|b)+c)?d)*e)/.test("abcde");
    }
    return sum;
};

globalThis.atTheEndOfTheStack = function atTheEndOfTheStack(action) {
    try {
        return atTheEndOfTheStack(action);
    } catch {
        const result = action();
        if (result instanceof RangeError) throw result;
        return result;
    }
};
