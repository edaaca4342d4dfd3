const { exec, execFile, execFileSync, execSync, fork, spawn, spawnSync } = require("child_process");
const { once } = require("events");
const { text } = require("stream/consumers");
const { promisify } = require("util");

const SHELL_SYNTAX = ["$(echo no)", "`echo no`", "a; echo no", "*", "$HOME", "'\"", "", "a\nb"];
const LARGE = "0123456789".repeat(50000);
const utf8 = { encoding: "utf8" };
const ending = ({ status, signal, error }) => [status, signal, error?.code];

if (process.argv[2] === "child") {
    process.once("message", (message) => process.send([message, process.argv.slice(3)]));
} else {
    require("./show-each.js")({
        noShell: () => execFileSync("printf", ["[%s]", ...SHELL_SYNTAX], utf8),
        noShellLater: () => promisify(execFile)("printf", ["[%s]", ...SHELL_SYNTAX]),
        noShellForTheFile: () => ending(spawnSync("echo no")),
        nul: () => spawnSync("echo", ["a\0b"]),
        shell: () => execSync("echo $A $PWD", { ...utf8, cwd: "/", env: { A: 1, B: undefined } }),
        childPath: () => ending(spawnSync("sh", { env: { PATH: "/absent" } })),
        badFolder: () => ending(spawnSync("true", { cwd: "/absent" })),
        input: () => spawnSync("cat", { ...utf8, input: LARGE }).stdout === LARGE,
        unreadInput: () => spawnSync("sh", ["-c", "exit 3"], { input: "x" }).status,
        timeout: () => ending(spawnSync("sleep", ["60"], { timeout: 20 })),
        maxBuffer: () => spawnSync("cat", { input: LARGE, maxBuffer: 10 }).error.code,
        failure: () =>
            promisify(exec)("echo out; echo err >&2; exit 2").catch((e) => [e.message, { ...e }]),
        absent: () => once(spawn("absent-program", ["a"]), "close").catch((e) => ({ ...e })),
        async pipeline() {
            const first = spawn("cat");
            const second = spawn("wc", ["-c"], { stdio: [first.stdout, "pipe", "inherit"] });
            first.stdin.end(LARGE);
            return text(second.stdout);
        },
        extraPipe: () =>
            text(spawn("sh", ["-c", "echo 3 >&3"], { stdio: [0, 1, 2, "pipe"] }).stdio[3]),
        async kill() {
            const child = spawn("sleep", ["60"]);
            return [child.kill("SIGINT"), await once(child, "close"), child.kill()];
        },
        abort: () => once(spawn("sleep", ["60"], { signal: AbortSignal.timeout(5) }), "close"),
        async fork() {
            const child = fork(__filename, ["child", "a b"]);
            child.send({ size: LARGE.length });
            return Promise.all([once(child, "message"), once(child, "close")]);
        },
        execPath: () => execFileSync(process.execPath, ["-p", "process.argv.slice(1)", "a"], utf8),
        unref: () => spawn("sleep", ["1"], { stdio: "ignore" }).unref(),
    });
}
