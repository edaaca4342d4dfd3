// Draws the speed-up bars and warm-up curves of one script.
const { formatNumber, formatSpeedup } = require("./format.js");
const { html } = require("./markup.js");

/** @typedef {import("./results.js").Result} Result */

/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ["#8a8f98", "#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"];
const PLOT = { left: 52, right: 468, top: 12, bottom: 220 };

/** @param {number} index */
const colourOf = (index) => COLOURS[index % COLOURS.length];

/** @param {string} title @param {Result[]} results @param {"first_run" | "steady"} measure */
function speedupBars(title, results, measure) {
    const speedups = results.map((result) => result.against_base?.[measure] ?? null);
    const longest = Math.max(
        1,
        ...speedups.map((each) => (each ? Math.max(each.high, each.ratio) : 0)),
    );
    /** @param {number} ratio */
    const percent = (ratio) => `${((100 * ratio) / longest).toFixed(2)}%`;
    const rows = results.map(({ name }, index) => {
        const speedup = speedups[index];
        const ratio = index === 0 ? 1 : (speedup?.ratio ?? 0);
        const whisker = speedup
            ? html`<i style="left:${percent(speedup.low)};width:${percent(speedup.high - speedup.low)}"></i>`
            : "";
        return html`<span class="name">${name}</span>
<span class="track"><b style="width:${percent(ratio)};background:${colourOf(index)}"></b>${whisker}</span>
<span>${index === 0 ? "1x (base)" : formatSpeedup(speedup)}</span>\n`;
    });
    return html`<figure><figcaption>${title}</figcaption><div class="bars">${rows}</div></figure>`;
}

/** Round values that span the times on a logarithmic axis. @param {number[]} times */
function timeTicks(times) {
    const [shortest, longest] = [Math.min(...times), Math.max(...times)];
    const steps = longest / shortest > 300 ? [1] : [1, 2, 5];
    const ticks = [];
    for (let power = -4; power < 10; power++) {
        ticks.push(...steps.map((step) => Number(`${step}e${power}`)));
    }
    const first = ticks.findIndex((tick) => tick > shortest) - 1;
    return ticks.slice(first, ticks.findIndex((tick) => tick > longest) + 1);
}

/** @param {Result[]} results */
function warmUpCurves(results) {
    const ticks = timeTicks(results.flatMap((result) => result.warm_up_ms));
    const passCount = Math.max(...results.map((result) => result.warm_up_ms.length));
    const span = Math.log(ticks[ticks.length - 1] / ticks[0]);
    /** @param {number} pass Counted from 0. */
    const x = (pass) => Math.round(PLOT.left + ((PLOT.right - PLOT.left) * pass) / (passCount - 1));
    /** @param {number} ms */
    const y = (ms) =>
        (PLOT.bottom - ((PLOT.bottom - PLOT.top) * Math.log(ms / ticks[0])) / span).toFixed(1);

    const grid = ticks.map(
        (ms) => html`<line x1="${PLOT.left}" x2="${PLOT.right}" y1="${y(ms)}" y2="${y(ms)}"/>
<text x="${PLOT.left - 8}" y="${y(ms)}" dy="4" text-anchor="end">${ms}</text>`,
    );
    const passLabels = [...Array(passCount).keys()]
        .filter((pass) => passCount <= 12 || pass === 0 || pass % 5 === 4)
        .map((pass) => html`<text x="${x(pass)}" y="238" text-anchor="middle">${pass + 1}</text>`);
    const curves = results.map(({ name, warm_up_ms: times }, index) => {
        const points = times.map((ms, pass) => `${x(pass)},${y(ms)}`).join(" ");
        const dots = times.map(
            (ms, pass) => html`<circle cx="${x(pass)}" cy="${y(ms)}" r="2.5"
><title>${name}, pass ${pass + 1}: ${formatNumber(ms)} ms</title></circle>`,
        );
        return html`<g color="${colourOf(index)}"><polyline points="${points}"/>${dots}</g>\n`;
    });
    const legend = results.map(
        ({ name }, index) =>
            html`<span><b style="background:${colourOf(index)}"></b>${name}</span>`,
    );
    return html`<figure><figcaption>Warm-up: ms for each pass in one process (log scale)</figcaption>
<svg viewBox="0 0 480 258" role="img" aria-label="Warm-up curves">${grid}${passLabels}${curves}
<text x="260" y="254" text-anchor="middle">pass</text></svg><div class="legend">${legend}</div></figure>`;
}

module.exports = { speedupBars, warmUpCurves };
