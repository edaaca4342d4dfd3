const fs = require("fs");
const timers = require("timers/promises");
const { promisify } = require("util");
const show = require("./show.js");

const say = (text) => () => console.log(text);

function inCallback(done) {
    setTimeout(() => {
        console.log("timeout 1");
        Promise.resolve().then(say("microtask between timeouts"));
        process.nextTick(say("tick between timeouts"));
    });
    setTimeout(done);
    setImmediate(() => {
        console.log("immediate 1");
        process.nextTick(say("tick between immediates"));
    });
    setImmediate(console.log, "immediate", 2);
    clearImmediate(setImmediate(say("cleared")));
    clearTimeout(Number(setTimeout(say("cleared"))));
}

async function main() {
    await new Promise((done) => fs.stat(".", () => inCallback(done)));
    await new Promise((done) => {
        let count = 0;
        const interval = setInterval(function () {
            console.log("interval", ++count, this === interval);
            if (count === 3) {
                clearInterval(interval);
                done();
            }
        }, 1);
    });
    const order = [];
    await Promise.all(
        [120, 40, 80, 40, 1].map((ms, i) => timers.setTimeout(ms).then(() => order.push(i))),
    );
    console.log(order, await promisify(setTimeout)(1, "value"), await timers.setImmediate(2));
    await new Promise((done) => {
        let runs = 0;
        const timer = setTimeout(() => (++runs < 2 ? timer.refresh() : done()), 1);
        console.log(timer.hasRef(), timer.unref().hasRef(), timer.ref().hasRef());
    });
    console.log("end");
}

Promise.resolve().then(() => {
    console.log("microtask 1");
    process.nextTick(say("tick from microtask"));
    queueMicrotask(say("microtask 2"));
});
process.nextTick((text) => {
    console.log(text);
    process.nextTick(say("tick 2"));
}, "tick 1");
main();

process.env.ADDED = 1;
show(
    () => setTimeout("code"),
    () => process.nextTick(),
    () => (process.exitCode = "x"),
    () => process.chdir("absent"),
    () => [
        process.env.ADDED,
        delete process.env.ADDED,
        "ADDED" in process.env,
        process.cwd(),
        process.platform,
        `${process}`,
    ],
    () => [
        process.hrtime(process.hrtime()).length,
        typeof process.hrtime.bigint(),
        process.memoryUsage().heapUsed > 0,
        global === globalThis,
    ],
    () => [typeof print, typeof scriptArgs, typeof window],
);
