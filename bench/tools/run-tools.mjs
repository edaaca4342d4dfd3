#!/usr/bin/env node
// Runs real npm command lines under Node and under `reheat run`, and compares them.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const USAGE = `usage: run-tools.mjs [OPTION]...

Prints a Markdown table of Node's wall time, processor time and peak memory over Reheat's, so that
above 1 is a win. A job agrees if its standard output and exit status are Node's. Each job runs in
an empty folder that holds its files and a link to node_modules. Needs npm and GNU time.

  --reheat FILE   the program (default build/reheat)
  --node FILE     the Node.js to compare with (default: the one that runs this)
  --only LIST     only these jobs, with commas between
  --rounds N      keep the best of N runs of each (default 1)
  --jobs FILE     another list of packages and jobs
  --json FILE     also write each job's three ratios there, or null if it differs`;

const TIMEOUT_SECONDS = 120;

/**
 * @typedef {{ argv: string[], files?: Record<string, string> }} Job
 * @typedef {{ status: number | null, output: string, complaint: string, costs: number[] }} Run
 *     The costs are wall seconds, processor seconds and peak KiB.
 */

/** Returns a node_modules folder, which later runs use again. @param {string[]} packages */
function install(packages) {
    const cache = process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache");
    const key = createHash("sha256").update(packages.join(" ")).digest("hex").slice(0, 8);
    const folder = path.join(cache, "reheat-tools", key);
    if (!fs.existsSync(path.join(folder, "node_modules/.package-lock.json"))) {
        fs.mkdirSync(folder, { recursive: true });
        const flags = ["--ignore-scripts", "--omit=optional", "--save-exact", "--loglevel=error"];
        execFileSync("npm", ["install", "--prefix", folder, ...flags, ...packages], {
            stdio: ["ignore", 2, 2],
        });
    }
    return path.join(folder, "node_modules");
}

/** @param {string[]} engine @param {Job} job @param {string} modules @returns {Run} */
function run(engine, job, modules) {
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "reheat-tools-"));
    const [folder, usage, output] = ["job", "usage", "output"].map((name) =>
        path.join(scratch, name),
    );
    try {
        fs.mkdirSync(folder);
        fs.symlinkSync(modules, path.join(folder, "node_modules"));
        for (const [name, text] of Object.entries(job.files ?? {})) {
            fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
            fs.writeFileSync(path.join(folder, name), text);
        }
        const [script, ...args] = job.argv;
        const measured = ["-f", "%U %S %M", "-o", usage, "timeout", `${TIMEOUT_SECONDS}`];
        const command = [...measured, ...engine, path.join("node_modules", script), ...args];
        // A file, since Node drops what a pipe has not taken when a tool calls process.exit.
        const descriptor = fs.openSync(output, "w");
        const start = performance.now();
        const child = spawnSync("/usr/bin/time", command, {
            cwd: folder,
            stdio: ["ignore", descriptor, "pipe"],
            maxBuffer: Infinity,
        });
        const wall = (performance.now() - start) / 1000;
        fs.closeSync(descriptor);
        if (child.error) {
            throw new Error(`cannot start GNU time: ${child.error.message}`);
        }
        const [user, system, peak] = fs
            .readFileSync(usage, "utf8")
            .trim()
            .split(/\s/)
            .slice(-3)
            .map(Number);
        return {
            status: child.status,
            output: fs.readFileSync(output, "latin1").replaceAll(folder, ""),
            complaint: String(child.stderr)
                .replace(/[\s|]+/g, " ")
                .slice(0, 200),
            costs: [wall, Math.max(user + system, 0.01), peak],
        };
    } finally {
        fs.rmSync(scratch, { recursive: true });
    }
}

/** @param {Run[]} runs */
const bestCosts = (runs) => [0, 1, 2].map((i) => Math.min(...runs.map(({ costs }) => costs[i])));

/** @param {string[]} cells */
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** @param {number} ratio */
const times = (ratio) => `${ratio.toFixed(2)}x`;

/** Prints the job's row. Returns its ratios, or null. @param {string} name @param {Run[]} theirs @param {Run[]} ours */
function report(name, theirs, ours) {
    const [{ status, output, complaint }] = theirs;
    if (output === "") {
        throw new Error(`${name}: Node printed nothing: ${complaint}`);
    }
    const wrong = ours.find((each) => each.status !== status || each.output !== output);
    if (wrong) {
        printRow(name, `DIFFERS, with status ${wrong.status}: ${wrong.complaint}`);
        return null;
    }
    const [node, reheat] = [theirs, ours].map(bestCosts);
    const ratios = node.map((cost, i) => cost / reheat[i]);
    printRow(name, node[0].toFixed(2), (node[2] / 1024).toFixed(0), ...ratios.map(times));
    return ratios;
}

function main() {
    const text = /** @type {const} */ ({ type: "string" });
    const { values } = parseArgs({
        options: {
            reheat: text,
            node: text,
            only: text,
            rounds: text,
            jobs: text,
            json: text,
            help: { type: "boolean" },
        },
    });
    if (values.help) {
        console.log(USAGE);
        return;
    }
    const catalog = values.jobs ?? fileURLToPath(new URL("jobs.json", import.meta.url));
    /** @type {{ packages: string[], jobs: Record<string, Job> }} */
    const { packages, jobs } = JSON.parse(fs.readFileSync(catalog, "utf8"));
    const names = values.only?.split(",") ?? Object.keys(jobs);
    const unknown = names.find((name) => !Object.hasOwn(jobs, name));
    const rounds = Number(values.rounds ?? 1);
    if (unknown !== undefined || !Number.isInteger(rounds) || rounds < 1) {
        throw new Error(
            unknown === undefined
                ? "--rounds needs a whole number from 1"
                : `there is no job '${unknown}'`,
        );
    }
    const node = values.node?.includes("/")
        ? path.resolve(values.node)
        : (values.node ?? process.execPath);
    const reheat = fs.realpathSync(values.reheat ?? "build/reheat");
    const modules = install(packages);

    printRow("Job", "Node, s", "Node, MiB", "Wall time", "Processor time", "Memory");
    printRow("---", "---:", "---:", "---:", "---:", "---:");
    const results = names.map((name) => {
        /** @type {Run[][]} */
        const [theirs, ours] = [[], []];
        for (let round = 0; round < rounds; round++) {
            theirs.push(run([node], jobs[name], modules));
            ours.push(run([reheat, "run"], jobs[name], modules));
        }
        return report(name, theirs, ours);
    });
    const agreed = results.filter((ratios) => ratios !== null);
    const means = [0, 1, 2].map((i) =>
        Math.exp(agreed.reduce((sum, each) => sum + Math.log(each[i]), 0) / agreed.length),
    );
    printRow(
        `**Geometric mean** (${agreed.length} of ${names.length} agree)`,
        "",
        "",
        ...means.map((mean) => `**${times(mean)}**`),
    );
    if (values.json) {
        fs.writeFileSync(
            values.json,
            JSON.stringify(Object.fromEntries(names.map((name, i) => [name, results[i]])), null, 1),
        );
    }
    process.exitCode = agreed.length === names.length ? 0 : 1;
}

try {
    main();
} catch (/** @type {any} */ error) {
    console.error(`run-tools: ${error.message}`);
    process.exitCode = 2;
}
