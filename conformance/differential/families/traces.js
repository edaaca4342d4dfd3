// Probes that throw through builtins and other frames that a JIT may inline, while a hook in
// Error.prepareStackTrace logs each trace that is built. It logs names and not positions, since
// the engine leaves some of those stale.

import { oneOf, words } from "../grammar/rule.js";

/** @type {import("../generator/probes.js").ProbeFamily} */
export const TRACES = {
  kind: "traceProbe",
  probes: 2,
  support: `
    function hook(error, sites) {
      var names = "";
      for (var at = 0; at < sites.length; at++) {
        names += sites[at].getFunctionName() + (sites[at].isNative() ? "*<" : "<");
      }
      log("trace " + names, error);
      return names;
    }
    function silentHook(error, sites) {
      hook(error, sites);
    }
    function withoutPositions(error) {
      return String(error?.stack).replace(/ \\(?[\\w.<>]+:\\d+:\\d+\\)?| \\(missing\\)/g, "");
    }`,
};

/**
 * A function that reaches the next one, `@inner`, in some way.
 * @param {string} body
 */
function link(body) {
  return {
    text: "@link",
    declares: `const @inner = #{callee};\nfunction @link(x) {\n${body}\n}`,
    disturbances: ["deoptimize(@link);"],
  };
}

/** @type {import("../grammar/rule.js").Grammar} */
export const traces = {
  traceProbe: oneOf({
    declares: "Error.prepareStackTrace = #{firstHook};",
    text: `try {
        return #{callee}(#{failure} ? -1 : round);
      } catch (error) {
        return [error, withoutPositions(error)];
      }`,
    disturbances: [
      "Error.prepareStackTrace = hook;",
      "Error.prepareStackTrace = silentHook;",
      "Error.prepareStackTrace = undefined;",
      'Error.prepareStackTrace = (error, sites) => log("sites", sites.length);',
      'Error.prepareStackTrace = () => { throw log("hook throws", 1); };',
      "Error.stackTraceLimit = #{slot};",
    ],
  }),
  // While a hook gives no trace, each frame that the exception leaves asks again.
  firstHook: words("hook silentHook silentHook undefined"),
  failure: oneOf("phase > 0 && round & 1", "phase > 1", "round % 8 === 5"),
  callee: {
    leaf: "thrower",
    rules: [
      "return @inner(x) + 1;",
      "return @inner.call(null, x);",
      "@inner.call(this, x);",
      "[1, x].forEach(@inner);",
      "return @inner.apply(null, [x]);",
      "return @inner.apply(this, arguments);",
      "return @inner(...[x]);",
      "return @inner.bind(null, x)();",
      "return Reflect.apply(@inner, null, [x]);",
      "return [1, x].#{arrayCaller}(@inner);",
      "return [1, x].#{arrayCaller}((item) => @inner(item));",
      "return [1, x].reduce((sum, item) => sum + @inner(item), 0);",
      "return [2, 1].sort((left, right) => @inner(x) && left - right);",
      "return Array.from([x], @inner);",
      "return new Map([[1, x]]).forEach(@inner);",
      'return "ab".replace(/b/, () => @inner(x));',
      "return JSON.stringify({ toJSON: () => @inner(x) });",
      "return new (class Made { field = @inner(x); })();",
      "return new (class extends (function Base() { @inner(x); }) {})();",
      "return ({ get value() { return @inner(x); } }).value;",
      "return 1 + { valueOf: () => @inner(x) };",
      "return new Proxy({}, { get: () => @inner(x) }).name;",
      "return [...(function* produce() { yield @inner(x); })()];",
      "for (const item of (function* outer() { yield* [x].values().map(@inner); })()) return item;",
      "for (const item of [x]) @inner(item);",
      "(async function task() { @inner(x); })().catch(() => {});",
      'try {\nreturn @inner(x);\n} finally {\nlog("finally");\n}',
      "try {\nreturn @inner(x);\n} catch (error) {\nthrow error;\n}",
      'try {\nreturn @inner(x);\n} catch (cause) {\nthrow new Error("outer", { cause });\n}',
    ].map(link),
  },
  arrayCaller: words("forEach forEach map filter some every find findIndex flatMap"),
  thrower: {
    rules: ["", 'eval("");'].map((barrier) => ({
      text: "@thrower",
      declares: `function @thrower(x) {\n${barrier}\nif (x < 0) #{throwing}\nreturn x & 1;\n}`,
      staple: true,
    })),
  },
  throwing: oneOf(
    'throw new Error("negative");',
    'throw "negative";',
    "throw { x };",
    'throw new (class Custom extends RangeError {})("negative");',
    "x.missing.deeper;",
    "x();",
    "missingGlobal;",
    "new Array(x);",
    '"a".repeat(x);',
    "BigInt(x) + x;",
    'return withoutPositions(new Error("unthrown"));',
    "{ const holder = {}; Error.captureStackTrace(holder); throw holder; }",
  ),
};
