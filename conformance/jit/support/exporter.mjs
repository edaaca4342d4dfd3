// Variables that module-constants.js reads through importer.mjs.

export const constant = 41;
export let once = 41;
export let live = 41;

export function change() {
    live++;
}
