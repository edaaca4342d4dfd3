// Runs a range of seeds in parallel, saves the failures, and counts what the tiers did.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  addFlagsHeader,
  chooseFlags,
  overrideFlags,
  shellCommand,
  NEWER_SETTINGS,
  withoutSettings,
} from "./configuration.js";
import { Engines, findDifference, oracleProblem, withEngines } from "./engines.js";
import { generateProgram } from "./generator/program.js";

/** @typedef {import("./engines.js").Outcome} Outcome */

/**
 * @typedef {object} Campaign
 * @property {import("./engines.js").EngineSettings} engines
 * @property {number} firstSeed
 * @property {number} count
 * @property {readonly string[]} families
 * @property {number} reheatRuns of each program; a second one catches what goes wrong by chance
 * @property {number} jobs
 * @property {number} maxFailures no new program starts after this many
 * @property {string[]} extraFlags
 * @property {string} failureFolder
 * @property {boolean} referenceOnly compare reference with itself, which tests the generator
 * @property {(line: string) => void} log
 */

const PROGRESS_INTERVAL = 1000;
/** What reheat exits with when it refuses an option. */
const EXIT_SETUP_FAILED = 2;

export class Tally {
  programs = 0;
  /** @type {{ seed: number, path: string }[]} */
  failures = [];
  /** Programs that reference could not run to the end, which are faults of the generator. */
  unusable = 0;
  referenceMilliseconds = 0;
  reheatMilliseconds = 0;
  /** For each event, how many programs had it and how often it happened in all. */
  events = {
    "compiled baseline code": { programs: 0, total: 0 },
    "compiled optimized code": { programs: 0, total: 0 },
    "entered optimized code in a loop": { programs: 0, total: 0 },
    deoptimized: { programs: 0, total: 0 },
    "removed an allocation": { programs: 0, total: 0 },
    "materialized something": { programs: 0, total: 0 },
    "had a function declined": { programs: 0, total: 0 },
  };

  /** @param {import("./engines.js").Statistics} statistics */
  addStatistics({ tiers, deopt }) {
    this.#addEvent("compiled baseline code", tiers?.baseline?.compiled);
    this.#addEvent("compiled optimized code", tiers?.optimizing?.compiled);
    this.#addEvent("entered optimized code in a loop", tiers?.optimizing?.osr_entries);
    this.#addEvent("deoptimized", deopt?.exits);
    const materialized = Object.values(deopt?.materialized ?? {}).reduce((a, b) => a + b, 0);
    this.#addEvent("removed an allocation", tiers?.optimizing?.counters?.allocations_removed);
    this.#addEvent("materialized something", materialized);
    this.#addEvent("had a function declined", tiers?.optimizing?.declined);
  }

  /**
   * @param {keyof Tally["events"]} name
   * @param {number} [times]
   */
  #addEvent(name, times = 0) {
    this.events[name].programs += Math.sign(times);
    this.events[name].total += times;
  }
}

/**
 * A seed's program, with the flags to run it under in its first line.
 * @param {number} seed
 * @param {Pick<Campaign, "families" | "extraFlags">} campaign
 * @param {readonly string[]} [refused] settings that the engine under test does not have
 */
export function caseOfSeed(seed, { families, extraFlags }, refused = []) {
  const flags = overrideFlags(withoutSettings(chooseFlags(seed), refused), extraFlags);
  return { flags, source: addFlagsHeader(generateProgram(seed, families), flags) };
}

/** @param {Engines} engines */
async function findRefusedSettings(engines) {
  engines.load("");
  const refused = [];
  for (const setting of NEWER_SETTINGS) {
    const { status } = await engines.runReheat(["--tiers=optimizing", "--jit", setting]);
    if (status === EXIT_SETUP_FAILED) {
      refused.push(setting);
    }
  }
  return refused;
}

/** @param {Campaign} campaign */
export async function runCampaign(campaign) {
  const refused = campaign.referenceOnly
    ? []
    : await withEngines(campaign.engines, findRefusedSettings);
  const tally = new Tally();
  let started = 0;
  /** @param {Engines} engines */
  const work = async (engines) => {
    while (started < campaign.count && tally.failures.length < campaign.maxFailures) {
      await testSeed(campaign.firstSeed + started++, refused, engines, campaign, tally);
      if (++tally.programs % PROGRESS_INTERVAL === 0 && tally.programs < campaign.count) {
        campaign.log(`${tally.programs} of ${campaign.count}, ${tally.failures.length} failed`);
      }
    }
  };
  await Promise.all(
    Array.from({ length: campaign.jobs }, () => withEngines(campaign.engines, work)),
  );
  return tally;
}

/**
 * @param {number} seed
 * @param {readonly string[]} refused
 * @param {Engines} engines
 * @param {Campaign} campaign
 * @param {Tally} tally
 */
async function testSeed(seed, refused, engines, campaign, tally) {
  const { source, flags } = caseOfSeed(seed, campaign, refused);
  engines.load(source);
  const reference = await engines.runReference();
  tally.referenceMilliseconds += reference.milliseconds;
  const problem = oracleProblem(reference) ?? uncaughtError(reference);
  if (problem !== undefined) {
    tally.unusable++;
    campaign.log(`seed ${seed}: unusable: ${problem}`);
    return;
  }
  const runs = campaign.referenceOnly ? 1 : campaign.reheatRuns;
  for (let run = 1; run <= runs; run++) {
    /** @type {import("./engines.js").ReheatOutcome} */
    const other = await (campaign.referenceOnly
      ? engines.runReference()
      : engines.runReheat(flags));
    if (run === 1) {
      tally.reheatMilliseconds += other.milliseconds;
      tally.addStatistics(other.statistics ?? {});
    }
    const difference = findDifference(reference, other);
    if (difference) {
      const folder = join(campaign.failureFolder, `seed-${seed}`);
      saveFailure(folder, campaign.engines, { source, flags, reference, other });
      tally.failures.push({ seed, path: join(folder, Engines.PROGRAM) });
      const chance = run > 1 ? " (by chance: the first run agreed)" : "";
      campaign.log(`seed ${seed}: ${difference.kind}: ${difference.detail}${chance}`);
      campaign.log(`  reproduce: ${shellCommand(["sh", join(folder, "reproduce.sh")])}`);
      return;
    }
  }
}

/**
 * Generated programs catch all that they throw, so this means that one is malformed. A rejection
 * that nothing handles is no such sign: a patched builtin can cause one.
 * @param {Outcome} reference
 */
function uncaughtError({ status, stderr }) {
  if (status === 0 || stderr.startsWith("Possibly unhandled promise rejection")) {
    return undefined;
  }
  return `the reference engine failed: ${stderr.split("\n", 1)[0]}`;
}

/**
 * @param {string} folder
 * @param {import("./engines.js").EngineSettings} engines
 * @param {{ source: string, flags: string[], reference: Outcome, other: Outcome }} failure
 */
function saveFailure(folder, engines, { source, flags, reference, other }) {
  const script = [
    "#!/bin/sh",
    "# Runs the program on both engines and shows how they differ. Arguments go to reheat.",
    'cd "$(dirname "$0")" || exit',
    `program=\${PROGRAM:-${Engines.PROGRAM}}`,
    `${shellCommand([engines.reference])} -C "$program" >reference.out`,
    'echo "exit status $?" >>reference.out',
    `${shellCommand([engines.reheat, ...flags])} "$@" -C "$program" >reheat.out`,
    'echo "exit status $?" >>reheat.out',
    "diff reference.out reheat.out",
  ];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, Engines.PROGRAM), source);
  writeFileSync(join(folder, "reference.out"), reference.stdout);
  writeFileSync(join(folder, "reheat.out"), other.stdout);
  writeFileSync(join(folder, "reheat.err"), other.stderr);
  writeFileSync(join(folder, "reproduce.sh"), `${script.join("\n")}\n`, { mode: 0o755 });
}
