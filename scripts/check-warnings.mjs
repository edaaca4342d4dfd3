// Fails on any warning that a build folder's compiler gives for the project's own sources.
//
// usage: node check-warnings.mjs BUILD_FOLDER
//
// It generates no code, so it leaves the folder as it is and misses the warnings that come from the
// optimizer. A build with REHEAT_WERROR, as CI makes, has those too.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const build = path.resolve(process.argv[2]);
/** @type {{ directory: string, command: string, file: string }[]} */
const units = JSON.parse(fs.readFileSync(path.join(build, "compile_commands.json"), "utf8"));

for (const { directory, command, file } of units) {
    if (file.startsWith(build + path.sep)) continue;
    const check = `${command} -fsyntax-only -Werror`;
    const { status } = spawnSync(check, { shell: true, cwd: directory, stdio: "inherit" });
    if (status !== 0) process.exitCode = 1;
}
