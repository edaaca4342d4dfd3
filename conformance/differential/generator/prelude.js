// The functions that every generated program starts with. They avoid the builtins that
// disturbances replace, and collect output by the phase, since each print is a system call.
// Printing goes through `opaque`, since inlining it everywhere would be most of a run's cost.

export const PRELUDE = `
var phase = 0;
var calls = 0;
var seen = "";
var fuse = 0;
var armed = null;
var preserved = null;
var unsettled = 0;
var queue = Promise.resolve();
var { defineProperty, getOwnPropertyDescriptor, setPrototypeOf } = Reflect;
function opaque(code) {
  return new Proxy(code, { __proto__: null });
}
function describe(value, depth) {
  if (typeof value === "number") return value === 0 && 1 / value < 0 ? "-0" : "" + value;
  if (typeof value === "bigint") return value + "n";
  if (typeof value === "function") return "function";
  if (typeof value === "string") {
    if (value.length < 100) return JSON.stringify(value);
    return value.length + JSON.stringify(value.slice(0, 40) + value.slice(-40));
  }
  if (typeof value !== "object" || value === null) return String(value);
  if (Error.isError(value)) return "<" + value.name + ": " + value.message + ">";
  if (depth === 0) return "object";
  var text = "";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    for (var at = 0; at < value.length; at++) text += describeOpaquely(value[at], depth - 1) + ",";
    return "[" + text + "]";
  }
  for (var key in value) text += key + ":" + describeOpaquely(value[key], depth - 1) + ",";
  return "{" + text + "}";
}
var describeOpaquely = opaque(describe);
var note = opaque(function note(value) {
  seen += describeOpaquely(value, 2) + " ";
});
function noteStack(error) {
  seen += error.message + JSON.stringify(error.stack) + " ";
}
function flush(label) {
  print(label + " calls=" + calls + ": " + seen);
  seen = "";
}
function disturb(change) {
  try {
    change();
  } catch (error) {
    note(error);
  }
}
function arm(ticks, change) {
  fuse = ticks;
  armed = change;
}
function tick() {
  if (fuse > 0 && --fuse === 0) disturb(armed);
  return 1;
}
function tickBehindEval() {
  if (fuse < 0) eval("");
  return tick();
}
var ticker = { get now() { return tick(); }, valueOf: tick };
var tickerProxy = new Proxy({}, { get: tick });
function countingProxy(target) {
  return new Proxy(target, {
    get(object, key) { return calls++, object[key]; },
    set(object, key, value, self) { return calls++, Reflect.set(object, key, value, self); },
  });
}
function preserve(holder, key) {
  var descriptor = getOwnPropertyDescriptor(holder, key);
  if (descriptor) setPrototypeOf(descriptor, null);
  preserved = { holder, key, descriptor, older: preserved };
  return descriptor?.value;
}
function restore() {
  for (; preserved; preserved = preserved.older) {
    if (preserved.descriptor) defineProperty(preserved.holder, preserved.key, preserved.descriptor);
    else delete preserved.holder[preserved.key];
  }
}
function count(length) {
  return Array.from({ length }, (unused, at) => at);
}
function track(promise) {
  unsettled++;
  promise.then(note, note).catch(note).then(function settled() {
    if (--unsettled === 0) flush("settled");
  });
}
function enqueue(scenario) {
  queue = queue.then(scenario);
  track(queue);
}
function drain(steps) {
  for (var step = steps.next(0); !step.done; step = steps.next(tick())) note(step.value);
  return step.value;
}
`;
