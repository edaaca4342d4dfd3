// The report as one HTML page, with no script and nothing to fetch.
const { speedupBars, warmUpCurves } = require("./charts.js");
const { notesOf, tablesOf } = require("./format.js");
const { html } = require("./markup.js");

const STYLE = html`
:root { color-scheme: light dark; --faint: #8884; --quiet: #5c6370; }
@media (prefers-color-scheme: dark) { :root { --quiet: #a6adb8; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1, h2, p, li, .name { overflow-wrap: anywhere; }
h2 { border-top: 1px solid var(--faint); margin-top: 2rem; padding-top: 1rem; }
.quiet, thead { color: var(--quiet); }
.charts { display: grid; gap: 0 3rem; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); }
figure { margin: 0 0 1.5rem; }
figcaption { font-weight: 600; margin-bottom: .5rem; }
.bars { display: grid; gap: .3rem .7rem; align-items: center; grid-template-columns: fit-content(30%) 1fr 9.5rem; }
.track { position: relative; height: 1.1rem; }
.track b { position: absolute; height: 100%; min-width: 1px; border-radius: 2px; }
.track i { position: absolute; top: calc(50% - 1px); height: 2px; background: currentColor; }
svg text { fill: var(--quiet); font-size: 12px; }
svg line { stroke: var(--faint); }
svg polyline { fill: none; stroke: currentColor; stroke-width: 2; }
svg circle { fill: currentColor; }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; justify-content: center; }
.legend b { display: inline-block; width: .7rem; height: .7rem; margin-right: .3rem; border-radius: 50%; }
.scroll, pre { overflow-x: auto; margin-bottom: 1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { border-bottom: 1px solid var(--faint); padding: .25rem 1.5rem .25rem 0; text-align: left; }
`;

/** @param {string[][]} table */
function renderTable([heading, ...rows]) {
    const body = rows.map(
        ([name, ...cells]) =>
            html`<tr><th>${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`,
    );
    return html`<div class="scroll"><table>
<thead><tr>${heading.map((cell) => html`<th>${cell}</th>`)}</tr></thead>
<tbody>${body}</tbody></table></div>\n`;
}

/** @param {import("./results.js").Script} script */
function renderScript(script) {
    const { file, results } = script;
    const hasSteady = results[0].steady_ms !== null;
    return html`<h2>${file}</h2>
<div class="charts"><div>
${speedupBars("Speed-up of a first run", results, "first_run")}
${hasSteady ? speedupBars("Speed-up once steady", results, "steady") : ""}
</div>${hasSteady ? warmUpCurves(results) : ""}</div>
${tablesOf(script).map(renderTable)}
${notesOf(script).map((note) => html`<p>${note}</p>`)}\n`;
}

/** @param {import("./results.js").Report} report */
function renderPage({ reheat, date, machine, environment, contestants, scripts, refused }) {
    const commands = contestants.map(({ name, kind, words }) => {
        const command = kind === "config" ? ["reheat", ...words] : words;
        return html`<li><b>${name}</b>: <code>${command.join(" ")}</code></li>`;
    });
    const variables = Object.entries(environment).map(
        ([name, value]) => html`<li>with <code>${name}=${value}</code></li>`,
    );
    return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Reheat benchmark</title><style>${STYLE}</style></head><body>
<h1>Reheat benchmark</h1>
<p class="quiet">Reheat ${reheat} on ${machine.processor ?? machine.architecture},
${date.slice(0, 16).replace("T", " ")} UTC</p>
<ul>${commands}${variables}</ul>
${scripts.map(renderScript)}
${refused.map(({ file, reason }) => html`<h2>${file}</h2><pre>${reason}</pre>\n`)}
<p class="quiet">A first run is a whole fresh process, start-up and compilation included, and
processor time is what all its threads used. Steady time is that of a pass once the script has been repeated in one process. Times are medians, with 95%
confidence intervals. The line on a bar is the 99% interval of its speed-up.</p>
</body></html>
`.text;
}

module.exports = { renderPage };
