// The channel between a parent and a forked child: one line of JSON for each message, as in Node.
const { codedError, missingArguments, unsupported } = require("../errors/index.js");
const { nextTick } = require("../loop.js");
const native = require("../native.js");
const { Socket } = require("../stream/descriptors.js");

const F_SETFD = 2;
const FD_CLOEXEC = 1;

/** A message that comes before there is a listener waits for one. @param {any} owner */
function makeInbox(owner) {
    /** @type {unknown[]} */
    const waiting = [];
    const deliver = () => {
        if (owner.listenerCount("message") > 0) {
            waiting
                .splice(0)
                .forEach((message) => nextTick(() => owner.emit("message", message, undefined)));
        }
    };
    owner.on(
        "newListener",
        (/** @type {unknown} */ name) => name === "message" && nextTick(deliver),
    );
    let partial = "";
    return (/** @type {string} */ text) => {
        const lines = text.split("\n");
        lines[0] = partial + lines[0];
        partial = lines.pop() ?? "";
        lines.forEach((line) => waiting.push(JSON.parse(line)));
        deliver();
    };
}

/** Gives `send` and `disconnect` to a ChildProcess or the process. @param {any} owner @param {number} descriptor */
function openChannel(owner, descriptor) {
    const socket = new Socket(descriptor, { readable: true, writable: true });
    socket.setEncoding("utf8").on("data", makeInbox(owner));
    // A failed write reaches its sender, and the end of the other side is a "disconnect".
    socket.on("error", () => {});
    socket.on("close", () => {
        Object.assign(owner, { connected: false, channel: null });
        owner.emit("disconnect");
    });
    owner.connected = true;
    owner.channel = { fd: descriptor, ref: () => socket.ref(), unref: () => socket.unref() };
    /** @param {unknown} message @param {any[]} rest A handle, options and a callback, all optional. */
    owner.send = (message, ...rest) => {
        const callback = rest.find((each) => typeof each === "function");
        const report =
            callback ?? ((/** @type {unknown} */ error) => error && owner.emit("error", error));
        if (message === undefined) {
            throw missingArguments("message");
        }
        if (rest[0] && rest[0] !== callback) {
            throw unsupported("the sending of handles to another process");
        }
        if (!owner.connected) {
            nextTick(() => report(codedError(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed")));
            return false;
        }
        return socket.write(`${JSON.stringify(message)}\n`, (/** @type {unknown} */ error) =>
            report(error ?? null),
        );
    };
    owner.disconnect = () => {
        if (!owner.connected) {
            owner.emit(
                "error",
                codedError(Error, "ERR_IPC_DISCONNECTED", "IPC channel is already disconnected"),
            );
            return;
        }
        owner.connected = false;
        socket.end(() => socket.destroy());
    };
    return socket;
}

/** The channel keeps a child alive only while the child listens to it. @param {any} process */
function connectToParent(process) {
    const descriptor = Number(process.env.NODE_CHANNEL_FD);
    delete process.env.NODE_CHANNEL_FD;
    delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
    native.system.fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    const socket = openChannel(process, descriptor).unref();
    const names = ["message", "disconnect"];
    process.on("newListener", (/** @type {string} */ name) => names.includes(name) && socket.ref());
    process.on(
        "removeListener",
        () => names.some((name) => process.listenerCount(name)) || socket.unref(),
    );
}

module.exports = { connectToParent, openChannel };
