// The worker of workers.js: runs one hot loop, and reports its result and the tier it ended in.
import { Worker } from "qjs:os";

const currentTier = globalThis.jit?.currentTier ?? (() => "interpreter");

function mix({ seed, iterations }) {
    let sum = seed;
    let tier;
    for (let i = 0; i < iterations; i++) {
        sum = (sum * 31 + { i }.i) | 0;
        tier = currentTier();
    }
    return { sum, tier };
}

Worker.parent.onmessage = ({ data }) => {
    Worker.parent.onmessage = null;
    Worker.parent.postMessage(mix(data));
};
