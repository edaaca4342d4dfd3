// Turns the arguments of spawn into a running process.
const checks = require("../errors/checks.js");
const {
    codedError,
    errnoError,
    invalidType,
    invalidValue,
    unsupported,
} = require("../errors/index.js");
const { toPath } = require("../fs/arguments.js");
const { constants, errnos, linux } = require("../fs/constants.js");
const native = require("../native.js");
const { signals } = require("../os/index.js").constants;
const path = require("../path/index.js");
const process = require("../process/index.js");

/**
 * @typedef {Record<string, any> & { file: string, args: string[] }} Request `args` has argv[0].
 * @typedef {"pipe" | "ipc" | "ignore" | number} Connection A number is a descriptor of ours.
 */

const { system } = native;
const AF_UNIX = 1;
const SOCK_STREAM = 1;
const F_DUPFD_CLOEXEC = 1030;
const EACCES = 13;
const USUAL_PATH = "/usr/local/bin:/usr/bin:/bin";

/** @param {unknown} value @param {string} name */
function checkWord(value, name) {
    if (checks.checkString(value, name).includes("\0")) {
        throw invalidValue(name, value, "must be a string without null bytes");
    }
    return String(value);
}

/** @param {unknown} signal A name or a number. @returns {number} */
function signalNumber(signal) {
    const number = typeof signal === "string" ? signals[signal.toUpperCase()] : signal;
    if (number !== 0 && !Object.values(signals).includes(number)) {
        throw codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
    }
    return number;
}

/** Whoever starts process.execPath means Node, and that is `reheat run`. @param {string} command */
function asNodeCommand(command) {
    const program = process.execPath.replace(/[^\w/]/g, "\\$&");
    const start = new RegExp(`((?:^|[|;&(])\\s*(?:exec )?(["']?)${program}\\2) (?!run )`, "g");
    return command.includes(process.execPath) ? command.replace(start, "$1 run -- ") : command;
}

/** @param {unknown} command @param {any} list It may be left out. @param {unknown} options @returns {Request} */
function toRequest(command, list, options) {
    let file = checkWord(command, "file");
    if (file === "") {
        throw invalidValue("file", file, "cannot be empty");
    }
    if (typeof (list ?? {}) !== "object") {
        throw invalidType("args", "of type object", list);
    }
    const given = Array.isArray(list) || !list ? options : list;
    const settings = given === undefined ? {} : checks.checkObject(given, "options");
    let args = (Array.isArray(list) ? list : []).map((each, i) =>
        checkWord(`${each}`, `args[${i}]`),
    );
    const { shell, uid, gid, timeout, killSignal } = settings;
    if (typeof (shell ?? "") !== "string" && typeof shell !== "boolean") {
        throw invalidType("options.shell", "one of type boolean or string", shell);
    }
    if (
        (uid ?? process.getuid()) !== process.getuid() ||
        (gid ?? process.getgid()) !== process.getgid()
    ) {
        throw unsupported("the uid and gid options of child_process");
    }
    checks.checkInteger(timeout ?? 0, "timeout", 0);
    checks.checkSignal(settings.signal);
    signalNumber(killSignal ?? "SIGTERM");
    if (shell) {
        args = ["-c", asNodeCommand([file, ...args].join(" "))];
        file = shell === true ? "/bin/sh" : checkWord(shell, "options.shell");
    }
    return {
        ...settings,
        file,
        args: [checkWord(settings.argv0 ?? file, "options.argv0"), ...args],
    };
}

/** @param {any} stdio @returns {Connection[]} */
function toConnections(stdio) {
    const list = typeof stdio === "string" ? [stdio, stdio, stdio] : (stdio ?? []);
    if (!Array.isArray(list)) {
        throw invalidValue("stdio", stdio);
    }
    return Array.from({ length: Math.max(list.length, 3) }, (_, index) => {
        const each = list[index] ?? (index < 3 ? "pipe" : "ignore");
        const descriptor = each === "inherit" ? index : (each.fd ?? each._handle?.fd ?? each);
        if (Number.isInteger(descriptor) || ["pipe", "ipc", "ignore"].includes(each)) {
            each._handOver?.();
            return descriptor;
        }
        throw invalidValue("stdio", each);
    });
}

/** @param {Record<string, unknown>} variables Inherited ones count too. */
function toEnvironment(variables) {
    const all = [];
    for (const name in variables) {
        if (variables[name] !== undefined) {
            all.push(checkWord(`${name}=${variables[name]}`, `options.env['${name}']`));
        }
    }
    return all;
}

/** Searches the child's PATH, not ours. Returns minus errno if there is none. @param {Request} request */
function findProgram({ file, env, cwd }) {
    if (file.includes("/")) {
        return file;
    }
    let failure = -errnos.ENOENT;
    for (const folder of String((env ?? process.env).PATH ?? USUAL_PATH).split(":")) {
        const candidate = path.resolve(String(toPath(cwd || ".")), folder, file);
        const status = native.stat(candidate, true);
        if (typeof status !== "number") {
            const isFile = (status[1] & constants.S_IFMT) === constants.S_IFREG;
            if (isFile && system.access(candidate, constants.X_OK) === 0) {
                return candidate;
            }
            failure = -EACCES;
        }
    }
    return failure;
}

/**
 * Returns our end and the child's, either of which may be null. A negative one is minus errno.
 * @param {Connection} connection
 * @param {number} index
 * @returns {[number | null, number | null]}
 */
function connect(connection, index) {
    if (connection === "ignore") {
        return [
            null,
            index < 3 ? system.open("/dev/null", constants.O_RDWR | linux.O_CLOEXEC, 0) : null,
        ];
    }
    if (typeof connection === "number") {
        return [null, system.fcntl(connection, F_DUPFD_CLOEXEC, 0)];
    }
    const ends = new Int32Array(2);
    const status = system.socketpair(
        AF_UNIX,
        SOCK_STREAM | linux.O_CLOEXEC,
        new Uint8Array(ends.buffer),
    );
    return status < 0 ? [null, status] : [ends[0], ends[1]];
}

/** So that setting up one of the child's descriptors cannot replace the source of another. @param {number | null} descriptor @param {number} least */
function moveAbove(descriptor, least) {
    if (descriptor === null || descriptor < 0 || descriptor >= least) {
        return descriptor;
    }
    const moved = system.fcntl(descriptor, F_DUPFD_CLOEXEC, least);
    system.close(descriptor);
    return moved;
}

/**
 * `pid` is minus errno on failure. `ends` has our end of each pipe in either case, and `exit`
 * becomes readable when the child has ended.
 * @param {Request} request
 * @param {Connection[]} connections
 */
function launch(request, connections) {
    const environment = toEnvironment(request.env ?? process.env);
    if (connections.includes("ipc")) {
        environment.push(`NODE_CHANNEL_FD=${connections.indexOf("ipc")}`);
    }
    const folder = toPath(request.cwd ?? "", "options.cwd");
    const program = findProgram(request);
    const isNode = program === process.execPath && request.args[1] !== "run";
    const args = isNode ? request.args.toSpliced(1, 0, "run", "--") : request.args;

    const pairs = connections.map(connect);
    const theirs = pairs.map(([, end]) => moveAbove(end, pairs.length));
    const descriptors = Int32Array.from(theirs, (end) => end ?? -1).buffer;
    let pid = typeof program === "number" ? program : theirs.find((end) => Number(end) < 0);
    pid ??= native.children.spawn(
        String(program),
        args,
        environment,
        folder,
        descriptors,
        Boolean(request.detached),
    );
    theirs.forEach((end) => end !== null && system.close(end));

    const exit = pid < 0 ? pid : native.children.watchExit(pid);
    if (pid > 0 && exit < 0) {
        process.kill(pid, "SIGKILL");
        reap(pid, exit);
    }
    return { pid: exit < 0 ? exit : pid, exit, ends: pairs.map(([end]) => end) };
}

/** Waits for the child, and says how it ended. @param {number} pid @param {number} exit */
function reap(pid, exit) {
    const word = new Int32Array(1);
    system.wait(pid, new Uint8Array(word.buffer));
    system.close(exit);
    const number = word[0] & 0x7f;
    const signal = number
        ? (Object.keys(signals).find((name) => signals[name] === number) ?? "")
        : null;
    return { status: number ? null : (word[0] >> 8) & 0xff, signal };
}

/** @param {number} errno @param {string} verb @param {Request} request */
const launchError = (errno, verb, { file, args }) =>
    Object.assign(errnoError(errno, `${verb} ${file}`), { path: file, spawnargs: args.slice(1) });

module.exports = { launch, launchError, reap, signalNumber, toConnections, toRequest };
