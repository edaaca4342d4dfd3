// Medians and speed-ups with confidence intervals. Times are skewed and have outliers, so both
// intervals come from ranks and assume no distribution.

/**
 * @typedef {{ median: number, low: number, high: number, samples: number[] }} Summary
 * @typedef {"faster" | "slower" | "no clear difference"} Verdict
 * @typedef {{ ratio: number, low: number, high: number, verdict: Verdict }} Speedup
 */

/** Processes that run the same code differ by about this much, through layout alone. */
const NOISE_FLOOR = 1.02;

/** @param {number[]} values */
const sorted = (values) => [...values].sort((a, b) => a - b);

/** @param {number[]} values */
function median(values) {
    const ordered = sorted(values);
    return (ordered[(ordered.length - 1) >> 1] + ordered[ordered.length >> 1]) / 2;
}

/**
 * How many samples a 95% interval for the median may leave out at each end. The number of samples
 * below the true median is binomial.
 * @param {number} count
 */
function samplesOutside(count) {
    let logChance = count * Math.log(0.5);
    let tail = Math.exp(logChance);
    for (let below = 1; ; below++) {
        logChance += Math.log((count - below + 1) / below);
        tail += Math.exp(logChance);
        if (tail > 0.025) {
            return below - 1;
        }
    }
}

/** @param {number[]} samples @returns {Summary} */
function summarize(samples) {
    const ordered = sorted(samples);
    const outside = samplesOutside(samples.length);
    const high = ordered[ordered.length - 1 - outside];
    return { median: median(samples), low: ordered[outside], high, samples };
}

/**
 * The ratio of the medians, with the Hodges-Lehmann interval from the Mann-Whitney test. It is a
 * 99% interval because one table holds many comparisons.
 * @param {number[]} base
 * @param {number[]} other
 * @returns {Speedup}
 */
function speedup(base, other) {
    const ratios = sorted(base.flatMap((baseMs) => other.map((otherMs) => baseMs / otherMs)));
    const deviation = Math.sqrt((ratios.length * (base.length + other.length + 1)) / 12);
    const outside = Math.max(0, Math.floor(ratios.length / 2 - 2.576 * deviation - 0.5));
    const low = ratios[outside];
    const high = ratios[ratios.length - 1 - outside];
    /** @type {Verdict} */
    let verdict = "no clear difference";
    if (low > NOISE_FLOOR) {
        verdict = "faster";
    } else if (high < 1 / NOISE_FLOOR) {
        verdict = "slower";
    }
    return { ratio: median(base) / median(other), low, high, verdict };
}

module.exports = { median, speedup, summarize };
