// os.constants: the numbers of Linux's errors and signals.
export * from "node_modules/unenv/dist/runtime/node/internal/os/constants.mjs";
