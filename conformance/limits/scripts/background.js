// A function with a graph large enough for the background, which relies on a method staying as it is.
class Point {
    constructor(x) {
        this.x = x;
    }
    twice() {
        return 2 * this.x;
    }
}

const terms = Array.from({ length: 40 }, (_, k) => `(new Point(i + ${k}).twice() ^ ${k})`);
globalThis.mix = new Function("Point", `return (i) => ${terms.join(" + ")};`)(Point);

globalThis.run = (calls) => {
    let sum = 0;
    for (let i = 0; i < calls; i++) {
        sum = (sum + Reflect.apply(globalThis.mix, undefined, [i])) | 0;
    }
    return sum;
};

globalThis.changeMethod = () => {
    Point.prototype.twice = function () {
        return 3 * this.x;
    };
};
