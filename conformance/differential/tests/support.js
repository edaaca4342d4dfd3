// What the tester's own tests share: the stock engine, and the faulty one built on it.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

// faulty-engine.sh inherits this.
process.env.QJS_STOCK = resolve(process.env.REHEAT_BUILD_DIR ?? "build", "qjs-stock");

/** @type {import("../engines.js").EngineSettings} */
export const FAULTY_ENGINES = {
  stock: process.env.QJS_STOCK,
  reheat: fileURLToPath(new URL("faulty-engine.sh", import.meta.url)),
  timeoutMs: 60000,
};
