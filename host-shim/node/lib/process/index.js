// The process object.
const os = require("qjs:os");
const std = require("qjs:std");
const EventEmitter = require("../events/index.js");
const { defineLazily } = require("../lazy.js");
const loop = require("../loop.js");
const native = require("../native.js");
const path = require("../path/index.js");

/** The release of Node.js whose behaviour this layer follows. Packages choose their code by it. */
const NODE_VERSION = "20.19.0";
/** That release's V8, whose language the engine covers. */
const V8_VERSION = "11.3.244.8";

const errors = () => require("../errors/index.js");
const checks = () => require("../errors/checks.js");
const warnings = () => require("./warnings.js");
const system = native.describeSystem();
/** @type {unknown} */
let exitCode;

/** Values become strings, and C libraries see the changes. */
function makeEnvironment() {
    return new Proxy(std.getenviron(), {
        set: (_, name, value, proxy) => Reflect.defineProperty(proxy, name, { value }),
        defineProperty(variables, name, { value }) {
            const text = `${value}`;
            std.setenv(String(name), text);
            native.reloadTimeZone();
            return Reflect.set(variables, name, text);
        },
        deleteProperty(variables, name) {
            if (Object.hasOwn(variables, name)) {
                std.unsetenv(String(name));
                native.reloadTimeZone();
            }
            return Reflect.deleteProperty(variables, name);
        },
    });
}

/** @param {[number, number]} [since] */
function hrtime(since = [0, 0]) {
    const elapsed = native.nanoseconds() - BigInt(since[0]) * 1_000_000_000n - BigInt(since[1]);
    return [Number(elapsed / 1_000_000_000n), Number(elapsed % 1_000_000_000n)];
}
hrtime.bigint = () => native.nanoseconds();

const residentBytes = () =>
    1024 * Number(/VmRSS:\s*(\d+)/.exec(std.loadFile("/proc/self/status") ?? "")?.[1] ?? 0);
const memoryUsage = () => ({ rss: residentBytes(), ...native.heapUsage() });
memoryUsage.rss = residentBytes;

/** @param {unknown} name @returns {number | undefined} */
const signalNumber = (name) =>
    typeof name === "string" && name.startsWith("SIG")
        ? require("../os/index.js").constants.signals[name]
        : undefined;

/** @param {number} pid @param {string | number} signal */
function kill(pid, signal = "SIGTERM") {
    const number = typeof signal === "number" ? signal : signalNumber(signal);
    if (number === undefined) {
        throw errors().codedError(TypeError, "ERR_UNKNOWN_SIGNAL", `Unknown signal: ${signal}`);
    }
    // Anything else would become 0, which names the whole process group.
    if (String(pid) !== String(pid | 0)) {
        throw errors().invalidType("pid", "of type number", pid);
    }
    const status = os.kill(pid, number);
    if (status < 0) {
        throw errors().errnoError(status, "kill");
    }
    return true;
}

/** Test runners copy the process with its prototype, which must not be EventEmitter's own. */
class Process extends EventEmitter {}
Object.defineProperty(Process, "name", { value: "process" });

/** @type {any} */
const process = Object.assign(new Process(), {
    title: "reheat",
    version: `v${NODE_VERSION}`,
    versions: {
        node: NODE_VERSION,
        v8: V8_VERSION,
        reheat: native.version,
        quickjs: native.engineVersion(),
    },
    release: { name: "node" },
    arch: system.machine === "aarch64" ? "arm64" : "x64",
    platform: "linux",
    features: { inspector: false, require_module: true, tls: false },
    argv: [os.exePath(), path.resolve(native.args[0]), ...native.args.slice(1)],
    argv0: "reheat",
    execArgv: [],
    execPath: os.exePath(),
    pid: os.getpid(),
    ppid: system.ppid,
    getuid: () => system.uid,
    geteuid: () => system.euid,
    getgid: () => system.gid,
    getegid: () => system.egid,
    getgroups() {
        const listed = /^Groups:(.*)/m.exec(std.loadFile("/proc/self/status") ?? "")?.[1];
        return [...new Set([...(listed?.match(/\d+/g) ?? []).map(Number), system.egid])];
    },
    openStdin: () => process.stdin.resume(),
    uptime: () => loop.now() / 1000,
    hrtime,
    memoryUsage,
    /** @param {unknown} warning @param {unknown} [type] @param {unknown} [code] */
    emitWarning: (warning, type, code) => warnings().emitWarning(warning, type, code),
    reallyExit: native.exit,
    abort: () => kill(process.pid, "SIGABRT"),
    /** @param {((error: unknown) => void) | null} callback */
    setUncaughtExceptionCaptureCallback: (callback) => void (loop.state.captureUncaught = callback),
    hasUncaughtExceptionCaptureCallback: () => loop.state.captureUncaught !== null,
    // Source maps would change only the text of stack traces.
    setSourceMapsEnabled() {},
    sourceMapsEnabled: false,
    allowedNodeEnvironmentFlags: new Set(),
    config: { target_defaults: { default_configuration: "Release" }, variables: {} },
    /** @param {string} name Older packages reach for these two. */
    binding(name) {
        if (name === "constants") {
            return {
                fs: require("../fs/constants.js").constants,
                os: require("../os/index.js").constants,
            };
        }
        if (name === "natives") {
            return Object.fromEntries(
                require("../module/builtins.js").builtinNames.map((each) => [each, ""]),
            );
        }
        throw errors().unsupported(`process.binding("${name}")`);
    },
    kill,
    cwd() {
        const [folder, errno] = os.getcwd();
        if (errno) {
            throw errors().systemError(errno, "uv_cwd");
        }
        return folder;
    },
    /** @param {string} folder */
    chdir(folder) {
        errors().checkCall(
            os.chdir(checks().checkString(folder, "directory")),
            "chdir",
            os.getcwd()[0],
            folder,
        );
    },
    /** @param {number | string} [mask] */
    umask(mask) {
        const previous = native.umask(0);
        native.umask(typeof mask === "string" ? parseInt(mask, 8) : (mask ?? previous));
        return previous;
    },
    cpuUsage(since = { user: 0, system: 0 }) {
        // `struct rusage` starts with the seconds and microseconds of each.
        const words = new BigInt64Array(18);
        native.system.getrusage(new Uint8Array(words.buffer));
        const [user, kernel] = [0, 2].map((at) => Number(words[at] * 1_000_000n + words[at + 1]));
        return { user: user - since.user, system: kernel - since.system };
    },
    /** @param {unknown} [code] */
    exit(code) {
        if (code !== undefined) {
            process.exitCode = code;
        }
        loop.exit(0);
    },
    /** @param {Function} callback @param {unknown[]} args */
    nextTick(callback, ...args) {
        if (typeof callback !== "function") {
            checks().checkFunction(callback, "callback");
        }
        loop.nextTick(() => callback(...args));
    },
    /** @param {string} name */
    getBuiltinModule(name) {
        const { isKnown, loadBuiltin } = require("../module/builtins.js");
        return isKnown(name) ? loadBuiltin(name) : undefined;
    },
});

Object.defineProperties(process, {
    [Symbol.toStringTag]: { value: "process" },
    exitCode: {
        enumerable: true,
        get: () => exitCode,
        set(code) {
            if (code !== undefined && code !== null) {
                const isNumeric =
                    typeof code === "string" && code !== "" && !Number.isNaN(Number(code));
                const number = isNumeric ? Number(code) : code;
                if (!Number.isSafeInteger(number)) {
                    checks().checkInteger(number, "code");
                }
            }
            exitCode = code;
        },
    },
});
defineLazily(
    process,
    {
        env: makeEnvironment,
        mainModule: () => require("../module/commonjs.js").mainModule(),
        stdin: () => require("./stdio.js").openInput(),
        stdout: () => require("./stdio.js").openOutput(1),
        stderr: () => require("./stdio.js").openOutput(2),
    },
    true,
);

process.on("newListener", (/** @type {unknown} */ name) => {
    const number = signalNumber(name);
    if (name === "SIGKILL" || name === "SIGSTOP") {
        throw errors().errnoError(require("../fs/constants.js").errnos.EINVAL, "uv_signal_start");
    }
    if (number) {
        os.signal(
            number,
            loop.asEvent(() => process.emit(name, name, number)),
        );
    }
});
process.on("removeListener", (/** @type {unknown} */ name) => {
    const number = signalNumber(name);
    if (number && process.listenerCount(name) === 0) {
        os.signal(number, null);
    }
});

process.on("warning", (/** @type {unknown} */ warning) => warnings().printWarning(warning));

require("../module/lacking.js").complete("process", process);
loop.state.process = process;
module.exports = process;
if (std.getenv("NODE_CHANNEL_FD")) {
    require("../child_process/channel.js").connectToParent(process);
}
