// The os module.
const std = require("qjs:std");
const { checkInteger } = require("../errors/checks.js");
const { checkCall, systemError } = require("../errors/index.js");
const native = require("../native.js");

const MS_PER_CLOCK_TICK = 10;

/** @param {string} name */
const readProc = (name) => std.loadFile(`/proc/${name}`) ?? "";

/** @param {string} field */
const memoryBytes = (field) =>
    1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readProc("meminfo"))?.[1] ?? 0);

function cpus() {
    const description = readProc("cpuinfo");
    const model = /^model name\s*: (.*)/m.exec(description)?.[1] ?? "unknown";
    const speed = Math.trunc(Number(/^cpu MHz\s*: (.*)/m.exec(description)?.[1] ?? 0));
    return [...readProc("stat").matchAll(/^cpu\d+ (.*)/gm)].map(([, ticks]) => {
        const [user, nice, sys, idle, , irq] = ticks
            .split(" ")
            .map((count) => Number(count) * MS_PER_CLOCK_TICK);
        return { model, speed, times: { user, nice, sys, idle, irq } };
    });
}

function userInfo() {
    const user = native.describeUser();
    if (!user) {
        throw systemError(2, "uv_os_get_passwd");
    }
    return user;
}

function tmpdir() {
    const folder = std.getenv("TMPDIR") || std.getenv("TMP") || std.getenv("TEMP") || "/tmp";
    return folder.length > 1 && folder.endsWith("/") ? folder.slice(0, -1) : folder;
}

module.exports = {
    EOL: "\n",
    devNull: "/dev/null",
    constants: { ...require("../npm/os-constants.bundle.js") },
    // The kernel answers with 20 minus the priority.
    getPriority: (pid = 0) =>
        20 - checkCall(native.system.getpriority(checkInteger(pid, "pid")), "getpriority"),
    /** @param {number[]} args A process id, which may be left out, and the priority. */
    setPriority(...args) {
        const priority = checkInteger(args.pop(), "priority", -20, 19);
        checkCall(
            native.system.setpriority(checkInteger(args[0] ?? 0, "pid"), priority),
            "setpriority",
        );
    },
    arch: () => (native.describeSystem().machine === "aarch64" ? "arm64" : "x64"),
    availableParallelism: () => native.describeSystem().processors,
    cpus,
    endianness: () => "LE",
    freemem: () => memoryBytes("MemAvailable"),
    homedir: () => std.getenv("HOME") ?? userInfo().homedir,
    hostname: () => native.describeSystem().hostname,
    loadavg: () => readProc("loadavg").split(" ", 3).map(Number),
    machine: () => native.describeSystem().machine,
    networkInterfaces: () => require("./interfaces.js").networkInterfaces(),
    platform: () => "linux",
    release: () => native.describeSystem().release,
    tmpdir,
    totalmem: () => memoryBytes("MemTotal"),
    type: () => native.describeSystem().type,
    uptime: () => parseFloat(readProc("uptime")),
    userInfo,
    version: () => native.describeSystem().version,
};
