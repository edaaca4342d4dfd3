// The tier configurations that the limits are tested under, and where their scripts are.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { buildDir } from "../../suites/programs.mjs";

export const tierLists = [["baseline"], ["optimizing"], ["baseline", "optimizing"]];

/** @param {string} name */
export function scriptPath(name) {
    return fileURLToPath(new URL(`../scripts/${name}`, import.meta.url));
}

/** The sanitizers reserve terabytes of addresses, open files of their own, and report leaks. */
export const isSanitized = fs
    .readFileSync(path.join(buildDir, "CMakeCache.txt"), "utf8")
    .includes("REHEAT_SANITIZE:BOOL=ON");
