// An array whose holes have been filled behaves as one that is still stored as properties.
// flags: --tiers=baseline --stress=eager
// flags: --stress=eager
function backwards(length) {
    const array = [];
    for (let i = length - 1; i >= 0; i--) array[i] = i * 2;
    return array;
}

function append(array, value) {
    "use strict";
    try {
        array[array.length] = value;
    } catch (error) {
        print(error.message);
    }
}

function sum(array) {
    let total = 0;
    for (let i = 0; i < array.length; i++) total += array[i];
    return total;
}

for (let length = 0; length < 12; length++) {
    const array = backwards(length);
    delete array[1];
    print(sum(array), Object.keys(array).join());
    array[1] = 7;
    print(sum(array), array.pop(), array.join());
}

const named = backwards(4);
named.tag = 1;
delete named[2];
print(sum(named), Object.keys(named).join());

const locked = backwards(6);
append(locked, 1);
Object.defineProperty(locked, "length", { writable: false });
append(locked, 2);
print(locked.join());

const frozen = Object.freeze(backwards(3));
sum(frozen);
frozen[0] = 9;
print(frozen.join());

const spliced = [1, 2, 3, 4, 5, 6, 7, 8];
print(spliced.splice(1, 2).join(), spliced.splice(2, 2, "x").join(), spliced.join());

const grown = [1, 2, 3];
print(grown.splice(1, 1, "a", "b", "c").join(), grown.join());
const shifted = [1, 2];
print(shifted.unshift("a", "b", "c"), shifted.join());

const early = backwards(5);
Object.defineProperty(Object.prototype, 5, { set: (value) => print("setter", value) });
for (const array of [early, spliced, grown, shifted, backwards(5)]) {
    append(array, 3);
    print(array.length, array.join());
}
