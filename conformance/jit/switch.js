// A switch on ints takes the interpreter's branch for values in, between and unlike its cases.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing
// flags: --tiers=baseline,optimizing --stress=eager,deopt,osr

function dense(value) {
    let path = "";
    switch (value) {
        case -1:
            return "minus one";
        case 0:
            path += "zero ";
        case 1:
            path += "one";
            break;
        default:
            path += "default ";
        case 2:
            return `${path}two`;
        case 4:
        case 5:
            return "four or five";
        case 6:
            return "six";
        case 7:
            return "seven";
    }
    return path;
}

function sparse(value) {
    switch (value) {
        case -2147483648:
            return "least";
        case 0:
            return "zero";
        case 1000:
            return "thousand";
        case 2147483647:
            return "greatest";
        case "1":
            return "text";
    }
}

const odd = [3, 8, -2, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 + 1, -0, Math.fround(0.5) * 2, 1.5, NaN];
const surprises = fixed(...[...odd, "1", true, null, 1n].map((value) => [value]));
showFailedGuesses("dense", dense, (i) => [(i % 10) - 1], surprises);
showFailedGuesses("sparse", sparse, (i) => [(i % 3) * 500], surprises);
showFailedGuesses("cases that never ran", dense, () => [1], fixed([0], [5], [9]));
