// The functions with which a probe shows what happened: a log of events, a complete dump of a
// value, and stand-ins that log their use. They hold on to the builtins that they need, since
// disturbances replace those.

export const OBSERVERS = `
var { apply, getPrototypeOf, isExtensible, ownKeys } = Reflect;
// A program may copy the global object, and what the host has put there differs from run to run.
for (const name of Object.keys(globalThis)) Reflect.defineProperty(globalThis, name, { enumerable: false });
var quote = JSON.stringify;
var isError = Error.isError;
var visitMap = Map.prototype.forEach;
var visitSet = Set.prototype.forEach;
function dumpValue(value, depth) {
  if (value === undefined) return "undefined";
  if (typeof value === "string") return quote(value);
  if (value === globalThis) return "global";
  if (typeof value !== "object" || value === null || isError(value)) return describeOpaquely(value, 0);
  if (depth === 0) return "object";
  var parent = getPrototypeOf(value);
  var kind = parent && getOwnPropertyDescriptor(parent, "constructor")?.value?.name;
  var text = kind + (isExtensible(value) ? "{" : "!{");
  var keys = ownKeys(value);
  for (var at = 0; at < keys.length; at++) {
    var own = getOwnPropertyDescriptor(value, keys[at]);
    var flags = 4 * own.writable + 2 * own.enumerable + own.configurable;
    text += String(keys[at]) + (flags === 7 ? ":" : "/" + flags + ":");
    var item = own.value;
    text += (typeof item === "number" && item !== 0 ? item : dump(item, depth - 1)) + ",";
  }
  if (parent === Map.prototype || parent === Set.prototype) text += entriesOf(value, kind, depth);
  return text + "}";
}
function dumpEntries(collection, kind, depth) {
  var text = "";
  var add = (value, key) => (text += dump(key, depth - 1) + "=>" + dump(value, depth - 1) + ",");
  disturb(() => apply(kind === "Map" ? visitMap : visitSet, collection, [add]));
  return text;
}
var dump = opaque(dumpValue);
var entriesOf = opaque(dumpEntries);
function log(event, value) {
  var text = typeof value === "number" && value !== 0 ? value : dump(value, 0);
  if (seen.length < 100000) seen += event + "=" + text + " ";
  tick();
  return value;
}
function spy(target) {
  var handler = { __proto__: null };
  for (var at = 0, traps = ownKeys(Reflect); at < traps.length; at++) {
    let trap = traps[at];
    handler[trap] = (object, key, third, fourth) => {
      log(trap, key);
      return Reflect[trap](object, key, third, trap === "construct" ? undefined : fourth);
    };
  }
  return new Proxy(target, handler);
}
function watch(holder, key) {
  var value = preserve(holder, key);
  defineProperty(holder, key, {
    __proto__: null,
    configurable: true,
    get: () => (log("get", key), value),
    set: (given) => log("set", given),
  });
  return holder;
}
function wrap(holder, key) {
  var original = preserve(holder, key);
  holder[key] = function wrapper() {
    log("call", key);
    return apply(original, this, arguments);
  };
  return holder;
}
function replace(holder, key, value) {
  preserve(holder, key);
  defineProperty(holder, key, { __proto__: null, value, writable: true, configurable: true });
  return holder;
}
function always(value) {
  return () => value;
}
function swap(tiers) {
  if (typeof jit === "object") jit.use(tiers ?? firstTiers);
}
function deoptimize(code) {
  if (typeof jit === "object") jit.deoptimize(code);
}
const firstTiers = typeof jit === "object" ? jit.tiers() : [];
`;
