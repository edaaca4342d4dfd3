// url.parse and its relatives.
export { Url, resolve, resolveObject } from "unenv/node/url";
