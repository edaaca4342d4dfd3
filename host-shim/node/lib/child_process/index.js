// The child_process module, and its forms that gather a child's output.
const { Buffer } = require("../buffer/index.js");
const { codedError } = require("../errors/index.js");
const timers = require("../timers/index.js");
const { ChildProcess, fork, spawn } = require("./child.js");

const MAX_BUFFER = 1 << 20;

/** Returns a function that gives all that came. @param {any} stream @param {Record<string, any>} options @param {() => void} onExcess */
function gather(stream, { encoding = "utf8", maxBuffer = MAX_BUFFER }, onExcess) {
    const isText = Buffer.isEncoding(encoding);
    /** @type {any[]} */
    const chunks = [];
    let room = maxBuffer;
    if (isText) {
        stream.setEncoding(encoding);
    }
    stream.on("data", (/** @type {any} */ chunk) => {
        const size = Buffer.byteLength(chunk, encoding);
        chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
        room -= size;
        if (room < 0) {
            onExcess();
        }
    });
    return () => (isText ? chunks.join("") : Buffer.concat(chunks));
}

/** @param {string} file @param {any[]} rest Arguments, options and a callback, each optional. */
function execFile(file, ...rest) {
    const args = rest.find(Array.isArray) ?? [];
    const options = rest.find((each) => each && typeof each === "object" && each !== args) ?? {};
    const callback = rest.find((each) => typeof each === "function");
    const child = spawn(file, args, { ...options, stdio: "pipe", timeout: 0 });
    /** @type {any} */
    let failure = null;
    const stop = () => {
        child.stdout.destroy();
        child.stderr.destroy();
        child.kill(options.killSignal ?? undefined);
    };
    const timer = options.timeout > 0 ? timers.setTimeout(stop, options.timeout) : null;
    const [stdout, stderr] = ["stdout", "stderr"].map((name) =>
        gather(child[name], options, () => {
            const message = `${name} maxBuffer length exceeded`;
            failure ??= codedError(RangeError, "ERR_CHILD_PROCESS_STDIO_MAXBUFFER", message);
            stop();
        }),
    );
    child.on("error", (/** @type {unknown} */ error) => {
        failure ??= error;
        child.stdout.destroy();
        child.stderr.destroy();
    });
    return child.on("close", (/** @type {number | null} */ code, /** @type {unknown} */ signal) => {
        timer?.close();
        const cmd = [file, ...args].join(" ");
        if (code !== 0) {
            const error = new Error(`Command failed: ${cmd}\n${stderr()}`);
            failure ??= Object.assign(error, { code, killed: child.killed, signal });
        }
        callback?.(failure && Object.assign(failure, { cmd }), stdout(), stderr());
    });
}

/** @param {string} command @param {any} [options] It may be left out. @param {unknown} callback */
function exec(command, options, callback = options) {
    const shell = typeof options?.shell === "string" ? options.shell : true;
    return execFile(
        command,
        { ...options, shell },
        typeof callback === "function" ? callback : null,
    );
}

for (const run of [exec, execFile]) {
    /** @param {string} command @param {unknown[]} rest */
    const promised = (command, ...rest) => {
        const { promise, resolve, reject } = Promise.withResolvers();
        /** @param {object | null} error @param {unknown} stdout @param {unknown} stderr */
        const settle = (error, stdout, stderr) =>
            error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
        return Object.assign(promise, {
            child: Reflect.apply(run, null, [command, ...rest, settle]),
        });
    };
    Object.defineProperty(promised, "name", { value: run.name });
    Object.defineProperty(run, Symbol.for("nodejs.util.promisify.custom"), { value: promised });
}

module.exports = { ChildProcess, exec, execFile, fork, spawn, ...require("./sync.js") };
