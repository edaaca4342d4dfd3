// The differential tester's command line.

import { accessSync, constants, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { bisect, describeBlame } from "./bisector.js";
import { caseOfSeed, runCampaign } from "./campaign.js";
import { overrideFlags, readFlagsHeader, shellCommand } from "./configuration.js";
import { withEngines } from "./engines.js";
import { FAMILY_NAMES } from "./generator/program.js";
import { reduce } from "./reducer.js";

const HELP = `usage: node conformance/differential/main.js COMMAND [options] [-- reheat flags]

Compares reheat with the reference engine on generated programs.

commands:
  run             test a range of seeds and save the failures
  check           run a range of seeds twice on the reference engine, to test the generator
  generate        print the program of a seed
  reduce FILE     shrink a failing program into FILE.reduced.js
  bisect FILE     name the tier, function and pass at fault

options:
  --seed N          the first seed (1)
  --count N         how many seeds (1000)
  --family LIST     only programs of these families, separated by commas:
                    ${FAMILY_NAMES.join(", ")}
  --once            run reheat once on each program, not twice
  --jobs N          programs run at once (the number of processors)
  --build DIR       the folder that holds reheat and qjs-reference (build)
  --reheat PATH     the engine under test, if it is elsewhere
  --reference PATH  the reference engine, if it is elsewhere (also --stock)
  --timeout N       seconds that one run of a program may take (10)
  --failures DIR    where failures are saved (differential-failures in the build folder)
  --max-failures N  stop after this many (20)
  --reduce          after a run, reduce and bisect each failure
  --help

Flags after -- go to reheat, and replace those of the seed or file that set the same thing.
Exit status: 0 on success, 1 if a program failed or was unusable, 2 for any other error.`;

const OPTIONS = /** @type {const} */ ({
  seed: { type: "string" },
  count: { type: "string" },
  jobs: { type: "string" },
  build: { type: "string" },
  reheat: { type: "string" },
  reference: { type: "string" },
  stock: { type: "string" },
  family: { type: "string" },
  once: { type: "boolean" },
  timeout: { type: "string" },
  failures: { type: "string" },
  "max-failures": { type: "string" },
  reduce: { type: "boolean" },
  help: { type: "boolean" },
});

/** @typedef {ReturnType<typeof readCommandLine>} CommandLine */
/** @typedef {import("./engines.js").EngineSettings} EngineSettings */

/** @param {string[]} argv */
function readCommandLine(argv) {
  const separator = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const args = argv.slice(0, separator);
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const build = values.build ?? "build";
  return {
    command: values.help ? "help" : positionals[0],
    files: positionals.slice(1),
    extraFlags: argv.slice(separator + 1),
    firstSeed: readInteger("seed", values.seed, 1, 0),
    count: readInteger("count", values.count, 1000, 1),
    families: readFamilies(values.family),
    reheatRuns: values.once ? 1 : 2,
    jobs: readInteger("jobs", values.jobs, availableParallelism(), 1),
    maxFailures: readInteger("max-failures", values["max-failures"], 20, 1),
    failureFolder: values.failures ?? join(build, "differential-failures"),
    reduceFailures: values.reduce ?? false,
    engines: {
      reference: resolve(values.reference ?? values.stock ?? join(build, "qjs-reference")),
      reheat: resolve(values.reheat ?? join(build, "reheat")),
      timeoutMs: 1000 * readInteger("timeout", values.timeout, 10, 1),
    },
  };
}

/**
 * @param {string} option
 * @param {string | undefined} text
 * @param {number} fallback
 * @param {number} lowest
 */
function readInteger(option, text, fallback, lowest) {
  if (text === undefined) {
    return fallback;
  }
  if (!/^\d+$/.test(text) || Number(text) < lowest || Number(text) >= 2 ** 31) {
    throw new Error(`--${option} takes a whole number from ${lowest} to 2^31 - 1, not "${text}"`);
  }
  return Number(text);
}

/** @param {string | undefined} list */
function readFamilies(list) {
  const families = list?.split(",") ?? FAMILY_NAMES;
  const unknown = families.find((name) => !FAMILY_NAMES.includes(name));
  if (unknown !== undefined) {
    throw new Error(`there is no family "${unknown}"; choose from ${FAMILY_NAMES.join(", ")}`);
  }
  return families;
}

/** @param {string[]} paths */
function requireExecutables(...paths) {
  for (const path of paths) {
    try {
      accessSync(path, constants.X_OK);
    } catch {
      throw new Error(`cannot run ${path}; build it with make, or give --build`);
    }
  }
}

/** @param {CommandLine} commandLine */
async function runSeeds(commandLine) {
  const { engines } = commandLine;
  const referenceOnly = commandLine.command === "check";
  requireExecutables(engines.reference, referenceOnly ? engines.reference : engines.reheat);
  const started = performance.now();
  const tally = await runCampaign({ ...commandLine, referenceOnly, log: console.log });
  printSummary(tally, (performance.now() - started) / 1000, referenceOnly);
  if (commandLine.reduceFailures) {
    for (const { seed, path } of tally.failures) {
      console.log(`\nseed ${seed}`);
      try {
        await bisectFile(await reduceFile(path, engines, []), engines, []);
      } catch (error) {
        // One failure that does not repeat is no reason to leave the others unexamined.
        console.log(messageOf(error));
      }
    }
  }
  return tally.failures.length + tally.unusable === 0 ? 0 : 1;
}

/**
 * @param {import("./campaign.js").Tally} tally
 * @param {number} seconds
 * @param {boolean} referenceOnly
 */
function printSummary(tally, seconds, referenceOnly) {
  const { programs, failures, unusable } = tally;
  console.log(
    `${programs} programs in ${seconds.toFixed(1)} s: ` +
      `${failures.length} failed, ${unusable} unusable`,
  );
  console.log(
    `  ${(tally.referenceMilliseconds / programs).toFixed(1)} ms each on the reference engine`,
  );
  if (!referenceOnly) {
    console.log(`  ${(tally.reheatMilliseconds / programs).toFixed(1)} ms each on reheat`);
    for (const [name, event] of Object.entries(tally.events)) {
      console.log(`  ${event.programs} ${name} (${event.total} times)`);
    }
  }
}

/**
 * @param {string} path
 * @param {readonly string[]} extraFlags
 */
function readCase(path, extraFlags) {
  const source = readFileSync(path, "utf8");
  return { source, flags: overrideFlags(readFlagsHeader(source), extraFlags) };
}

/**
 * @param {string} path
 * @param {EngineSettings} settings
 * @param {readonly string[]} extraFlags
 */
async function reduceFile(path, settings, extraFlags) {
  const { source, flags } = readCase(path, extraFlags);
  const reduced = await withEngines(settings, (engines) => reduce(engines, source, flags));
  const reducedPath = `${path.replace(/\.js$/, "")}.reduced.js`;
  writeFileSync(reducedPath, reduced);
  console.log(`reduced ${source.length} characters to ${reduced.length}: ${reducedPath}`);
  return reducedPath;
}

/**
 * @param {string} path
 * @param {EngineSettings} settings
 * @param {readonly string[]} extraFlags
 */
async function bisectFile(path, settings, extraFlags) {
  const { source, flags } = readCase(path, extraFlags);
  const blame = await withEngines(settings, (engines) => bisect(engines, source, flags));
  console.log(describeBlame(blame).join("\n"));
  console.log(`reproduce: ${shellCommand([settings.reheat, ...blame.flags, "-C", path])}`);
}

/** @param {CommandLine} commandLine */
async function dispatch(commandLine) {
  const { command, files, engines, extraFlags } = commandLine;
  const takesFile = command === "reduce" || command === "bisect";
  if (command !== "help" && files.length !== Number(takesFile)) {
    throw new Error(`${command} takes ${takesFile ? "one file" : "no file"}; see --help`);
  }
  switch (command) {
    case "help":
      console.log(HELP);
      return 0;
    case "run":
    case "check":
      return runSeeds(commandLine);
    case "generate":
      process.stdout.write(caseOfSeed(commandLine.firstSeed, commandLine).source);
      return 0;
    case "reduce":
    case "bisect":
      requireExecutables(engines.reference, engines.reheat);
      await (command === "reduce" ? reduceFile : bisectFile)(files[0], engines, extraFlags);
      return 0;
    default:
      throw new Error(`${command ? `unknown command "${command}"` : "no command"}; see --help`);
  }
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

try {
  process.exitCode = await dispatch(readCommandLine(process.argv.slice(2)));
} catch (error) {
  console.error(`differential: ${messageOf(error)}`);
  process.exitCode = 2;
}
