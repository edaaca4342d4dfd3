// The ways in which a file operation could destroy or expose data.
const fs = require("fs");
const os = require("os");
const path = require("path");
const readline = require("readline");
const { finished } = require("stream/promises");

const text = (file) => fs.readFileSync(file, "utf8");
const mode = (file) => (fs.statSync(file).mode & 0o7777).toString(8);
const list = (folder) => fs.readdirSync(folder, { recursive: true }).sort();
const ODD_NAME = Buffer.from("tree/caf\xe9", "latin1");
const NOTHING = { encoding: undefined, flag: undefined, flags: undefined, mode: undefined };

const cases = {
    constants: () =>
        Object.entries(fs.constants)
            .filter(([name]) => !name.startsWith("EXT"))
            .join(),
    async undefinedOptions() {
        fs.appendFileSync("precious", " 1", NOTHING);
        await fs.promises.appendFile("precious", " 2", NOTHING);
        await new Promise((done) => fs.appendFile("precious", " 3", NOTHING, done));
        await finished(fs.createWriteStream("new", { ...NOTHING, start: undefined }).end("4"));
        fs.mkdirSync("folder", { mode: undefined, recursive: undefined });
        return [fs.readFileSync("precious", NOTHING).toString(), text("new"), mode("folder")];
    },
    undefinedSwitch: () => fs.rmSync("tree", { recursive: undefined }),
    noFollow: () => fs.openSync("link", fs.constants.O_TRUNC | fs.constants.O_NOFOLLOW | 1),
    async streamStart() {
        await finished(fs.createWriteStream("precious", { flags: "r+", start: 3 }).end("XY"));
        return (await fs.createReadStream("precious", { start: 2, end: 5 }).toArray()).join();
    },
    async streamOrder() {
        const stream = fs.createWriteStream("new");
        stream.write("1");
        stream.on("open", () => {
            stream.write("2");
            process.nextTick(() => stream.end("3"));
        });
        await finished(stream);
        return [text("new"), stream.bytesWritten];
    },
    copyOverLinks() {
        fs.linkSync("precious", "twin");
        fs.cpSync("tree/secret", "link");
        fs.cpSync("tree/secret", "twin");
        return [text("precious"), text("link"), text("twin")];
    },
    copyLinkOverFile: () => fs.cpSync("link", "tree/secret"),
    copyOntoItself: () => [fs.copyFileSync("precious", "link"), text("precious")],
    copyIntoItself() {
        fs.symlinkSync("tree", "alias");
        fs.cpSync("tree", "alias/inner", { recursive: true });
    },
    copyModes() {
        fs.cpSync("tree", "deep/copy", { recursive: true });
        return [mode("deep/copy"), mode("deep/copy/secret")];
    },
    async copyAsyncFilter() {
        const filter = async (file) => !file.endsWith("secret");
        await fs.promises.cp("tree", "one", { recursive: true, filter });
        await new Promise((done) => fs.cp("tree", "two", { recursive: true, filter }, done));
        return [list("one"), list("two")];
    },
    copySyncWithAsyncFilter: () => fs.cpSync("precious", "new", { filter: async () => false }),
    namesThatAreNotUtf8() {
        fs.writeFileSync(ODD_NAME, "odd");
        fs.symlinkSync(ODD_NAME, "odd");
        const real = fs.realpathSync.native("odd", "buffer");
        const seen = [fs.readdirSync("tree", "hex"), fs.readlinkSync("odd", "buffer"), text(real)];
        fs.rmSync("tree", { recursive: true });
        return [seen, fs.existsSync("tree")];
    },
    removeLinkToFolder() {
        fs.symlinkSync("tree", "alias");
        fs.rmSync("alias", { recursive: true });
        return list("tree");
    },
    async linesAfterBreak() {
        fs.writeFileSync("lines", "a\r\nb\nc\nd");
        const lines = readline.createInterface({ input: fs.createReadStream("lines") });
        const seen = [];
        for await (const line of lines) {
            seen.push(line);
            break;
        }
        for await (const line of lines) {
            seen.push(line);
        }
        return seen;
    },
    async watch() {
        const watcher = fs.watch("tree");
        const event = new Promise((done) => watcher.once("change", (...args) => done(args)));
        fs.unlinkSync("tree/keep");
        return event.finally(() => watcher.close());
    },
};

(async () => {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), "fs-safety-"));
    for (const [name, run] of Object.entries(cases)) {
        fs.mkdirSync(path.join(root, name, "tree"), { recursive: true });
        process.chdir(path.join(root, name));
        fs.writeFileSync("precious", "precious");
        fs.symlinkSync("precious", "link");
        fs.writeFileSync("tree/keep", "keep");
        fs.writeFileSync("tree/secret", "secret", { mode: 0o600 });
        fs.chmodSync("tree", 0o750);
        try {
            console.log(name, await run());
        } catch (error) {
            console.log(name, "threw", error.code, text("precious"), list("tree"));
        }
    }
    fs.rmSync(root, { recursive: true });
})();
