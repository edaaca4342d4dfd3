// What the tester's own tests share: the reference engine, and the faulty one built on it.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

// faulty-engine.sh inherits this.
process.env.QJS_REFERENCE = resolve(process.env.REHEAT_BUILD_DIR ?? "build", "qjs-reference");

/** @type {import("../engines.js").EngineSettings} */
export const FAULTY_ENGINES = {
  reference: process.env.QJS_REFERENCE,
  reheat: fileURLToPath(new URL("faulty-engine.sh", import.meta.url)),
  timeoutMs: 60000,
};
