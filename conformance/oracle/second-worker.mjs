// Of two workers, only the second sends a message.
import * as os from "qjs:os";
import * as std from "qjs:std";

const parent = os.Worker.parent;
if (parent) {
    parent.onmessage = () => parent.postMessage("pong");
} else {
    globalThis.workers = [0, 1].map(() => new os.Worker("./second-worker.mjs"));
    for (const worker of globalThis.workers) {
        worker.onmessage = (event) => {
            print(event.data);
            std.exit(0);
        };
    }
    globalThis.workers[1].postMessage("ping");
}
