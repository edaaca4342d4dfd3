// The constants of other modules.
export * as crypto from "node_modules/unenv/dist/runtime/node/internal/crypto/constants.mjs";
export * as http from "node_modules/unenv/dist/runtime/node/internal/http/constants.mjs";
export * as http2 from "node_modules/unenv/dist/runtime/node/internal/http2/constants.mjs";
export * as zlib from "node_modules/unenv/dist/runtime/node/internal/zlib/constants.mjs";
export { codes as zlibCodes } from "node_modules/unenv/dist/runtime/node/internal/zlib/codes.mjs";
