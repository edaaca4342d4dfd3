// The forms of child_process that wait.
const { Buffer } = require("../buffer/index.js");
const { codedError } = require("../errors/index.js");
const { toBytes } = require("../fs/arguments.js");
const { now } = require("../loop.js");
const native = require("../native.js");
const process = require("../process/index.js");
const { endSending, readAvailable, sendAvailable } = require("../stream/descriptors.js");
const { findReady } = require("../watchers.js");
const { launch, launchError, reap, toConnections, toRequest } = require("./launch.js");

const ENOBUFS = 105;
const ETIMEDOUT = 110;
const MAX_BUFFER = 1 << 20;

/**
 * Feeds the child and gathers its output, until it has ended and closed its pipes.
 * @param {import("./launch.js").Request} request
 * @param {ReturnType<typeof launch>} child
 * @param {Uint8Array} input
 * @param {Uint8Array[][]} chunks For each descriptor.
 * @returns {number} The errno of the limit that it passed, or 0.
 */
function converse(request, { ends, exit }, input, chunks) {
    const deadline = request.timeout ? now() + request.timeout : Infinity;
    let room = request.maxBuffer ?? MAX_BUFFER;
    const pipes = ends.flatMap((descriptor, index) =>
        descriptor === null ? [] : { descriptor, index, isWriting: index === 0 },
    );
    const open = new Set([...pipes, { descriptor: exit, index: -1, isWriting: false }]);
    while (open.size > 0) {
        const left = Math.ceil(deadline - now());
        if (left <= 0) {
            return ETIMEDOUT;
        }
        for (const each of findReady([...open], Math.min(left, 2 ** 31 - 1))) {
            if (each.isWriting) {
                const count = sendAvailable(each.descriptor, input);
                input = input.subarray(count < 0 ? input.length : count);
                if (input.length === 0) {
                    endSending(each.descriptor);
                    open.delete(each);
                }
                continue;
            }
            const bytes = each.descriptor === exit ? 0 : readAvailable(each.descriptor);
            if (typeof bytes === "number" || bytes.length === 0) {
                open.delete(each);
                continue;
            }
            chunks[each.index].push(bytes);
            room -= bytes.length;
        }
        if (room < 0) {
            return ENOBUFS;
        }
    }
    return 0;
}

/** @param {unknown} file @param {unknown} [args] @param {unknown} [options] @returns {any} */
function spawnSync(file, args, options) {
    const request = toRequest(file, args, options);
    const { encoding, input } = request;
    const connections = toConnections(request.stdio);
    if (connections.includes("ipc")) {
        throw codedError(Error, "ERR_IPC_SYNC_FORK", "IPC cannot be used with synchronous forks");
    }
    const bytes = toBytes(input ?? "", encoding === "buffer" ? "" : encoding, "options.stdio[0]");
    if (input) {
        connections[0] = "pipe";
    }
    const child = launch(request, connections);
    /** @type {Uint8Array[][]} */
    const chunks = connections.map(() => []);
    const errno = child.pid < 0 ? child.pid : converse(request, child, bytes, chunks);
    if (errno > 0) {
        process.kill(child.pid, request.killSignal ?? "SIGTERM");
    }
    child.ends.forEach((end) => end !== null && native.system.close(end));
    const failure = errno !== 0 && { error: launchError(errno, "spawnSync", request) };
    if (child.pid < 0) {
        return {
            ...failure,
            status: null,
            signal: null,
            output: null,
            pid: 0,
            stdout: null,
            stderr: null,
        };
    }
    const output = chunks.map((parts, index) => {
        const whole = index > 0 && connections[index] === "pipe" ? Buffer.concat(parts) : null;
        return whole && encoding && encoding !== "buffer" ? whole.toString(encoding) : whole;
    });
    const ending = reap(child.pid, child.exit);
    return { ...failure, ...ending, output, pid: child.pid, stdout: output[1], stderr: output[2] };
}

/** @param {any} result @param {string} command @param {any} options */
function outputOf(result, command, options) {
    if (!options?.stdio && result.stderr?.length > 0) {
        process.stderr.write(result.stderr);
    }
    if (result.error || result.status !== 0) {
        const complaint = result.stderr?.length > 0 ? `\n${result.stderr}` : "";
        throw Object.assign(
            result.error ?? new Error(`Command failed: ${command}${complaint}`),
            result,
        );
    }
    return result.stdout;
}

/** @param {string} file @param {any} [args] It may be left out. @param {any} [options] */
function execFileSync(file, args, options) {
    const command = [file, ...(Array.isArray(args) ? args : [])].join(" ");
    return outputOf(
        spawnSync(file, args, options),
        command,
        Array.isArray(args) || !args ? options : args,
    );
}

/** @param {string} command @param {any} [options] */
const execSync = (command, options) =>
    execFileSync(command, [], {
        ...options,
        shell: typeof options?.shell === "string" ? options.shell : true,
    });

module.exports = { execFileSync, execSync, spawnSync };
