// Functions that read a module's own variables and its imports, for module-constants.js.

import { constant, live, once } from "./exporter.mjs";

export { change } from "./exporter.mjs";

var ownVar = 41;
let twice = 40;
twice++;
for (let i = 0; i < 2; i++) {
    var inLoop = 40 + i;
}

export const readers = {
    fixedImport: () => constant,
    fixedImportOfLet: () => once,
    fixedVar: () => ownVar,
    liveImport: () => live,
    storedTwice: () => twice,
    storedInLoop: () => inLoop,
};
