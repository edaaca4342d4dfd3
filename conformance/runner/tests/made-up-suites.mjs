// Builds small suites in a test's scratch folder, and runs `reheat conform` on them.
import assert from "node:assert/strict";

import { readJson, reheat, save } from "../../suites/programs.mjs";

/**
 * @typedef {{ test: string, strict: boolean, configuration: string, verdict: string,
 *     detail: string, reproduce: string }} Finding
 */

/** A second row that needs no tier. */
export const again = ["--config", "again=--tiers=none"];

const harness = {
    "assert.js": "function assert(ok, why) { if (ok !== true) throw new Test262Error(why) }",
    "sta.js": `function Test262Error(message) { this.message = message }
        Test262Error.prototype.toString = function () { return "Test262Error: " + this.message };`,
    "doneprintHandle.js": `function $DONE(error) {
        print(error ? "Test262:AsyncTestFailure:" + error : "Test262:AsyncTestComplete");
    }`,
    "first.js": "var included = 'first';",
    "second.js": "included += ' second';",
};

let suiteCount = 0;

/**
 * Returns the name of a new folder that holds these files.
 * @param {Record<string, string>} files
 */
export function makeFolder(files) {
    const folder = `suite${++suiteCount}`;
    for (const [name, text] of Object.entries(files)) {
        save(`${folder}/${name}`, text);
    }
    return folder;
}

/**
 * Returns the name of a new folder that is laid out as test262 is.
 * @param {Record<string, string>} tests
 */
export function makeCheckout(tests) {
    return makeFolder(
        Object.fromEntries([
            ...Object.entries(harness).map(([name, text]) => [`harness/${name}`, text]),
            ...Object.entries(tests).map(([name, text]) => [`test/${name}`, text]),
        ]),
    );
}

/** @type {(frontMatter: string, body: string) => string} */
export const withMetadata = (frontMatter, body) => `/*---\n${frontMatter}\n---*/\n${body}`;

/** @param {string[]} args */
export function conform(args) {
    const outcome = reheat(["conform", "--json", "report.json", ...args]);
    assert.ok(outcome.status === 0 || outcome.status === 1, outcome.stderr);
    const report = readJson("report.json");
    /** @type {Finding[]} */
    const findings = report.findings;
    return { ...outcome, report, findings, lastRow: report.configurations.at(-1) };
}

/** @param {Finding[]} findings */
export const summarize = (findings) =>
    findings.map(({ test, configuration, verdict }) => `${test} ${configuration} ${verdict}`);
