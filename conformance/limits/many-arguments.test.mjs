// A generator keeps its variables when it has more arguments than 16 bits can count.
import assert from "node:assert/strict";
import test from "node:test";

import { assertSucceeded, reheat } from "../suites/programs.mjs";

const program = `
function* count(first) {
    const label = "local";
    for (let next = 7; ; next++) yield [first, label, next].join();
}
const threeSteps = (steps) => [steps.next().value, steps.next().value, steps.next().value];
for (let i = 0; i < 3000; i++) threeSteps(count(1));
const bound = count.bind(null, ...Array(40000).fill("A"));
print(jit.tierOf(count), ...threeSteps(bound(...Array(25537).fill("B"))));
`;

test("compiled code resumes a generator with 65,537 arguments", () => {
    const outcome = reheat(["--expose-jit", "--stack-size", "4000000", "-e", program]);
    assertSucceeded(outcome);
    assert.match(outcome.stdout, /^(baseline|optimizing) A,local,7 A,local,8 A,local,9\n$/);
});
