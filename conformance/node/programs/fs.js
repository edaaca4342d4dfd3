const { once } = require("events");
const fs = require("fs");
const { promisify } = require("util");
const show = require("./show.js");

const start = process.cwd();
const folder = fs.mkdtempSync("fs-");
process.chdir(folder);
process.on("exit", () => fs.rmSync(`${start}/${folder}`, { recursive: true }));

const kinds = (entry) => [entry.isFile(), entry.isDirectory(), entry.isSymbolicLink()];
show(
    () => [
        fs.mkdirSync("a/b/c", { recursive: true }) !== undefined,
        fs.mkdirSync("a", { recursive: true }),
        fs.mkdirSync("d"),
    ],
    () => [
        fs.writeFileSync("f", "héllo"),
        fs.appendFileSync("f", Buffer.from("!")),
        fs.writeFileSync("a/g", "6869", "hex"),
    ],
    () => [
        fs.readFileSync("f"),
        fs.readFileSync("f", "utf8"),
        fs.readFileSync(Buffer.from("a/g"), { encoding: "base64" }),
    ],
    () => [
        fs.symlinkSync("a", "link"),
        fs.readlinkSync("link"),
        fs.realpathSync("link") === `${process.cwd()}/a`,
    ],
    () => [
        kinds(fs.statSync("link")),
        kinds(fs.lstatSync("link")),
        fs.statSync("f").size,
        fs.statSync("f", { bigint: true }).size,
    ],
    () => [fs.readdirSync("."), fs.readdirSync("a", { recursive: true }).sort()],
    () =>
        fs.readdirSync(".", { withFileTypes: true }).map((entry) => [entry.name, ...kinds(entry)]),
    () => [
        fs.chmodSync("f", "640"),
        fs.utimesSync("f", 1, new Date(2500)),
        fs.statSync("f").mode,
        fs.statSync("f").mtime,
    ],
    () => [
        fs.copyFileSync("f", "copy"),
        fs.renameSync("copy", "moved"),
        fs.truncateSync("moved", 1),
        fs.readFileSync("moved"),
    ],
    () => [
        fs.cpSync("a", "tree", { recursive: true }),
        fs.readdirSync("tree"),
        fs.rmSync("link", { recursive: true }),
        fs.existsSync("a/g"),
    ],
    () => [
        fs.existsSync("absent"),
        fs.existsSync(),
        fs.statSync("absent", { throwIfNoEntry: false }),
        fs.rmSync("absent", { force: true }),
    ],
    () => {
        const descriptor = fs.openSync("h", "w+");
        const bytes = Buffer.alloc(4);
        const counts = [
            fs.writeSync(descriptor, "abcdé"),
            fs.writeSync(descriptor, Buffer.from("XYZ"), 1, 1, 0),
            fs.readSync(descriptor, bytes, 1, 3, 0),
        ];
        return [counts, bytes, fs.fstatSync(descriptor).size, fs.closeSync(descriptor)];
    },
    () => fs.readFileSync("absent"),
    () => fs.readFileSync("a"),
    () => fs.readFileSync({}),
    () => fs.readFileSync("f", "klingon"),
    () => fs.writeFileSync("f", 1),
    () => fs.writeFileSync("f", "", { flag: "wx" }),
    () => fs.writeFileSync("absent/f", ""),
    () => fs.openSync("f", "q"),
    () => fs.mkdirSync("a"),
    () => fs.mkdirSync("f", { recursive: true }),
    () => fs.rmdirSync("a"),
    () => fs.rmSync("a"),
    () => fs.rmSync("absent"),
    () => fs.unlinkSync("absent"),
    () => fs.readdirSync("f"),
    () => fs.statSync("f/x"),
    () => fs.accessSync("absent"),
    () => fs.renameSync("absent", "x"),
    () => fs.copyFileSync("f", "h", fs.constants.COPYFILE_EXCL),
    () => fs.closeSync(999),
    () => fs.readFile("f", undefined),
);

async function main() {
    const call = (name, ...args) =>
        new Promise((done) => fs[name](...args, (...results) => done(results)));
    console.log(await call("writeFile", "async", "text"), await call("readFile", "async", "utf8"));
    console.log({ ...(await call("readFile", "absent"))[0] }, await promisify(fs.readdir)("a"));
    console.log(
        await fs.promises.readFile("async"),
        await fs.promises.stat("absent").catch((error) => error.code),
    );

    const handle = await fs.promises.open("async", "r+");
    console.log(
        { ...(await handle.read(Buffer.alloc(2), 0, 2)) },
        await handle.readFile("utf8"),
        await handle.close(),
    );

    const output = fs.createWriteStream("streamed");
    output.write("é€");
    await once(output.end("🔥"), "close");
    for await (const text of fs.createReadStream("streamed", {
        encoding: "utf8",
        highWaterMark: 2,
        end: 4,
    })) {
        console.log(text);
    }
    await once(fs.createReadStream("streamed").pipe(fs.createWriteStream("piped")), "finish");
    console.log(fs.readFileSync("piped", "utf8"));
    for (const open of [fs.createReadStream, fs.createWriteStream]) {
        console.log((await once(open("absent/x"), "error"))[0].code);
    }
}
main();
