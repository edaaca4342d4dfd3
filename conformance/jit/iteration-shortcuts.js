// for-in, for-of and apply notice what changes under their short paths.
// flags: --tiers=baseline --stress=eager
function keys(object, action = () => {}) {
    const seen = [];
    for (const key in object) {
        seen.push(key);
        action(object, key);
    }
    return seen.join();
}

function spread() {
    return [].join.call(arguments);
}

for (let round = 0; round < 3; round++) {
    print(keys({}), keys({ b: 1, a: 2 }), keys({ b: 1, 2: 0, 1: 0, 4000000000: 0, [Symbol()]: 0 }));
    print(keys({ a: 1, b: 2, c: 3 }, (object) => delete object.b));
    print(keys({ a: 1, b: 2 }, (object, key) => (object[key + key] = 0)));
    print(keys(Object.create({ a: 1 }, { b: { value: 1, enumerable: true }, c: { value: 1 } })));
    print(keys(Object.create(null, { c: { value: 1 }, b: { value: 1, enumerable: true } })));
    print(keys(function () {}), keys({ get a() { return 1; } }));

    const array = [1, 2, 3, 4];
    for (const value of array) print(value, value === 1 ? array.pop() : value === 3 && array.push(5));

    (function (first) {
        first = "changed";
        print(spread.apply(null, arguments), first);
        arguments.length = 1;
        print(spread.apply(null, arguments));
        delete arguments.length;
        print(spread.apply(null, arguments), spread.apply(null, new Array(2)));
    })(1, 2);
}
