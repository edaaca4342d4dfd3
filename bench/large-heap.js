// Keeps many objects alive while it makes cyclic garbage and replaces a few of them, and prints the
// longest pause. Run it under `time -v` for the peak memory.
//
// usage: reheat -C large-heap.js [MILLIONS]
const CHUNK = 1000;
const chunkCount = Number(scriptArgs[1] ?? 10) * 1000;

/** @param {number} first */
function makeChunk(first) {
    return Array.from({ length: CHUNK }, (_, i) => ({ id: first + i, next: null }));
}

const chunks = Array.from({ length: chunkCount }, (_, i) => makeChunk(i * CHUNK));

// Without this, an optimizer need not make the garbage at all.
const recent = new Array(64).fill(null);
const start = performance.now();
let longestPause = 0;
let checksum = 0;
for (let round = 0, last = start; round < 4 * chunkCount; round++) {
    for (let i = 0; i < CHUNK / 2; i++) {
        const parent = { child: {}, id: i };
        parent.child = { parent };
        recent[i % recent.length] = parent;
        checksum += parent.id;
    }
    if (round % 8 === 0) {
        chunks[(round * 7919) % chunkCount] = makeChunk(round);
    }
    const now = performance.now();
    longestPause = Math.max(longestPause, now - last);
    last = now;
}
const total = performance.now() - start;
print(`churn ${total.toFixed(0)} ms, longest pause ${longestPause.toFixed(0)} ms, sum ${checksum}`);
