// The tier configurations that the limits are tested under, and where their scripts are.
import { fileURLToPath } from "node:url";

export const tierLists = [["baseline"], ["optimizing"], ["baseline", "optimizing"]];

/** @param {string} name */
export function scriptPath(name) {
    return fileURLToPath(new URL(`../scripts/${name}`, import.meta.url));
}
