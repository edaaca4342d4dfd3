// Each os.Worker compiles its own code, while the others and the main thread do the same.
// flags: --tiers=baseline
// flags: --tiers=optimizing
// flags: --tiers=baseline,optimizing

const WORKERS = 3;
const reports = [];

// Nothing joins a worker's thread. This program ends only after all have reported.
function start(seed) {
    const worker = new os.Worker("./support/hot-worker.mjs");
    worker.onmessage = ({ data }) => {
        worker.onmessage = null;
        reports.push({ seed, ...data });
        if (reports.length === WORKERS) {
            runAsync(showReports);
        }
    };
    worker.postMessage({ seed, iterations: 5 * HOT_ITERATIONS });
}

async function showReports() {
    for (const { seed, sum, tier } of reports.sort((a, b) => a.seed - b.seed)) {
        show(`worker ${seed}`, sum);
        assertEqual(tier, topTier, `the tier of worker ${seed}`);
    }
}

for (let seed = 0; seed < WORKERS; seed++) {
    start(seed);
}
const square = (x) => x * x;
print(heat(square, (i) => [i]));
assertTier(square);
