class Named {
    toString() {
        return "named";
    }
}
const cycle = {};
cycle.cycle = cycle;

console.log();
console.log("%s", 1, "extra", { a: "b" }, -0, true);
console.log("100%", "%", "%%");
console.log("%%", "%s");
console.log("%s and %s", "one");
for (const value of [
    "3.7px",
    2.5,
    -0,
    7n,
    null,
    undefined,
    Symbol("s"),
    [1, [2]],
    { a: { b: 1 } },
    new Named(),
    Buffer.from("b"),
]) {
    console.log("%s|%d|%i|%f|%O|%c|%x", value, value, value, value, value, "color: red");
}
console.log("%j %j %o", { a: [1] }, cycle, [1]);
console.group("outer");
console.info("two\nlines", { a: 1 });
console.group();
console.debug("deep");
console.groupEnd();
console.groupEnd();
console.count();
console.count();
console.count("other");
console.countReset();
console.count();
console.dir({ a: { b: {} } }, { depth: 0 });
console.table([{ a: 1, b: "two" }, { a: [1, 2], c: { d: 1 } }, 5]);
console.table({ row: { a: 1, b: "字" } }, ["b"]);
console.table([[1, 2], [3]]);
console.table(new Map([["k", 1]]));
console.table(new Set(["v"]));
console.table("text");

const { log, Console } = console;
new Console(process.stdout).error("to %s", "stdout");
const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, text.toUpperCase());
log("captured");
process.stdout.write = write;
process.stdout.write("6869", "hex");
process.stdout.write(Uint8Array.of(10), () => log("written"));
log("lone \ud800");
