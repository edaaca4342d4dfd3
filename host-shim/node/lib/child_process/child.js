// ChildProcess, spawn and fork.
const os = require("qjs:os");
const { whenAborted } = require("../errors/checks.js");
const { AbortError, codedError, unsupported } = require("../errors/index.js");
const EventEmitter = require("../events/index.js");
const { toPath } = require("../fs/arguments.js");
const { nextTick } = require("../loop.js");
const process = require("../process/index.js");
const { Socket } = require("../stream/descriptors.js");
const { Watcher } = require("../watchers.js");
const {
    launch,
    launchError,
    reap,
    signalNumber,
    toConnections,
    toRequest,
} = require("./launch.js");

class ChildProcess extends EventEmitter {
    connected = false;
    killed = false;
    /** @type {number | null} */
    exitCode = null;
    /** @type {string | null} */
    signalCode = null;
    /** Null unless the child is running. @type {InstanceType<typeof Watcher> | null} */
    #exit = null;
    /** "close" waits for the exit and for each pipe that we read. */
    #openParts = 1;

    /** @param {import("./launch.js").Request} request */
    spawn(request) {
        const connections = toConnections(request.stdio);
        if (connections.includes("ipc") && request.serialization === "advanced") {
            throw unsupported('the "advanced" serialization of child_process');
        }
        const { pid, exit, ends } = launch(request, connections);
        this.spawnfile = request.file;
        this.spawnargs = request.args;
        /** @type {any[]} */
        this.stdio = ends.map((end, index) => this.#wrap(end, index, connections[index] === "ipc"));
        [this.stdin, this.stdout, this.stderr] = this.stdio;
        if (pid < 0) {
            nextTick(() =>
                this.#end({ status: pid, signal: null }, launchError(pid, "spawn", request)),
            );
            return;
        }
        this.pid = pid;
        this.#exit = new Watcher(exit, () => {
            this.#exit?.stop();
            this.#exit = null;
            this.#end(reap(pid, exit));
        }).start();
        nextTick(() => this.emit("spawn"));
    }

    /** @param {number | null} descriptor @param {number} index @param {boolean} isChannel */
    #wrap(descriptor, index, isChannel) {
        if (descriptor === null) {
            return null;
        }
        const socket = isChannel
            ? require("./channel.js").openChannel(this, descriptor)
            : new Socket(descriptor, { readable: index > 0, writable: index === 0 || index > 2 });
        if (index > 0) {
            this.#openParts++;
            socket.on("close", () => this.#closePart());
        }
        return isChannel ? null : socket;
    }

    /** @param {{ status: number | null, signal: string | null }} ending @param {Error} [failure] */
    #end({ status, signal }, failure) {
        this.exitCode = status;
        this.signalCode = signal;
        this.stdin?.destroy();
        if (failure) {
            this.emit("error", failure);
        } else {
            this.emit("exit", status, signal);
        }
        // Output that nobody reads would keep its pipe open for ever.
        nextTick(() =>
            this.stdio?.forEach(
                (each) => each?.readable && each.readableFlowing === null && each.resume(),
            ),
        );
        this.#closePart();
    }

    #closePart() {
        if (--this.#openParts === 0) {
            this.emit("close", this.exitCode, this.signalCode);
        }
    }

    /** @param {unknown} signal */
    kill(signal = "SIGTERM") {
        const number = signalNumber(signal);
        const isSent = this.#exit !== null && os.kill(Number(this.pid), number) === 0;
        this.killed ||= isSent;
        return isSent;
    }

    ref() {
        Object.assign(this.#exit ?? {}, { isReferenced: true });
    }

    unref() {
        Object.assign(this.#exit ?? {}, { isReferenced: false });
    }

    [Symbol.dispose]() {
        this.kill();
    }
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [options] @returns {any} */
function spawn(file, args, options) {
    const request = toRequest(file, args, options);
    const { killSignal, signal, timeout } = request;
    const child = new ChildProcess();
    child.spawn(request);
    if (timeout > 0) {
        const timer = require("../timers/index.js").setTimeout(
            () => child.kill(killSignal ?? undefined),
            timeout,
        );
        child.once(child.pid ? "exit" : "close", () => timer.close());
    }
    const abort = () =>
        child.kill(killSignal ?? undefined) && child.emit("error", new AbortError(signal));
    if (signal?.aborted) {
        nextTick(abort);
    }
    return child.once("exit", whenAborted(signal, abort));
}

/** Our own options, without the code that we were given to run. */
function inheritedOptions() {
    /** @type {string[]} */
    const options = process.execArgv;
    const at = options.findIndex((each) => ["-e", "--eval", "-p", "--print", "-pe"].includes(each));
    return at < 0 ? options : options.toSpliced(at, 2);
}

/** @param {unknown} file @param {any} [list] It may be left out. @param {any} [given] */
function fork(file, list, given) {
    const options = { ...(Array.isArray(list) || !list ? given : list), shell: false };
    const stdio = options.stdio ?? (options.silent ? "pipe" : "inherit");
    options.stdio = typeof stdio === "string" ? [stdio, stdio, stdio, "ipc"] : stdio;
    if (!options.stdio.includes("ipc")) {
        const message =
            "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio";
        throw codedError(Error, "ERR_CHILD_PROCESS_IPC_REQUIRED", message);
    }
    const args = [
        ...(options.execArgv ?? inheritedOptions()),
        toPath(file, "modulePath"),
        ...(Array.isArray(list) ? list : []),
    ];
    const program = options.execPath || process.execPath;
    // Said outright, so that a module named "run" is not taken for the subcommand.
    return spawn(program, program === process.execPath ? ["run", "--", ...args] : args, options);
}

module.exports = { ChildProcess, fork, spawn };
