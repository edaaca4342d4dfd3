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

const errors = () => require("../errors/index.js");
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
            return Reflect.set(variables, name, text);
        },
        deleteProperty(variables, name) {
            if (Object.hasOwn(variables, name)) {
                std.unsetenv(String(name));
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

/** @param {string | Error} warning @param {any} [type] A name, or options. @param {string} [code] */
function emitWarning(warning, type, code) {
    const details = typeof type === "object" ? type : { type, code };
    /** @type {any} */
    const error =
        warning instanceof Error
            ? warning
            : Object.assign(
                  new Error(warning),
                  { name: details.type || "Warning" },
                  details.code && { code: details.code },
              );
    loop.nextTick(() => {
        const tag = error.code ? `[${error.code}] ` : "";
        process.stderr.write(`(reheat:${process.pid}) ${tag}${error.name}: ${error.message}\n`);
        process.emit("warning", error);
    });
}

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
    errors().checkCall(os.kill(pid, number), "kill");
    return true;
}

/** @type {any} */
const process = Object.assign(new EventEmitter(), {
    title: "reheat",
    version: `v${NODE_VERSION}`,
    versions: { node: NODE_VERSION, reheat: native.version, quickjs: native.engineVersion() },
    release: { name: "node" },
    arch: system.machine === "aarch64" ? "arm64" : "x64",
    platform: "linux",
    features: {},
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
    uptime: () => performance.now() / 1000,
    hrtime,
    memoryUsage,
    emitWarning,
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
        errors().checkCall(os.chdir(folder), "chdir", os.getcwd()[0], folder);
    },
    /** @param {number | string} [mask] */
    umask(mask) {
        const previous = native.umask(0);
        native.umask(typeof mask === "string" ? parseInt(mask, 8) : (mask ?? previous));
        return previous;
    },
    cpuUsage(since = { user: 0, system: 0 }) {
        const used = native.cpuUsage();
        return { user: used.user - since.user, system: used.system - since.system };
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
            errors().checkFunction(callback, "callback");
        }
        loop.nextTick(() => callback(...args));
    },
    /** @param {string} name */
    getBuiltinModule(name) {
        const { builtinNames, loadBuiltin } = require("../module/builtins.js");
        return builtinNames.includes(name.replace(/^node:/, "")) ? loadBuiltin(name) : undefined;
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
                    errors().checkInteger(
                        number,
                        "code",
                        Number.MIN_SAFE_INTEGER,
                        Number.MAX_SAFE_INTEGER,
                    );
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
        mainModule: () => require("../module/commonjs.js").Module.createRequire("/").main,
        stdin: () => require("./stdio.js").openInput(),
        stdout: () => require("./stdio.js").openOutput(1),
        stderr: () => require("./stdio.js").openOutput(2),
    },
    true,
);

process.on("newListener", (/** @type {unknown} */ name) => {
    const number = signalNumber(name);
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

loop.state.process = process;
module.exports = process;
