// Probes that start several coroutines and promise chains at once. Each step is logged, beside a
// clock that ticks once in each turn of the job queue, so the output shows the order of all jobs.
//
// A coroutine keeps an int `x`, a float `y` and an object `box` across its suspensions. Every
// promise is used exactly once, so that a rejection is seldom left unhandled. That ends the run.

import { oneOf, words } from "../grammar/rule.js";

/** @type {import("../generator/probes.js").ProbeFamily} */
export const ASYNC = {
  kind: "asyncProbe",
  probes: 2,
  support: `
    var nativeThen = Promise.prototype.then;
    var generatorPrototype = getPrototypeOf(function* () {}).prototype;
    var asyncGeneratorPrototype = getPrototypeOf(async function* () {}).prototype;
    var arrayIteratorPrototype = getPrototypeOf([].values());
    class Plain extends Promise {}
    class Loud extends Promise {
      constructor(executor) {
        super(executor);
        log("Loud");
      }
      then(fulfilled, rejected) {
        log("Loud.then");
        return super.then(fulfilled, rejected);
      }
    }
    function finish(name, promise) {
      apply(nativeThen, promise, [(value) => void log(name, dump(value, 2)), (error) => void log(name + "!", error)]);
    }
    async function clock(turns) {
      for (var turn = 0; turn < turns; turn++) log("t", await turn);
    }
    function later(turns, value) {
      return turns === 0 ? Promise.resolve(value) : later(turns - 1, value).then((same) => same);
    }
    function counter(end, wrapResult, methods) {
      var at = 0;
      return {
        __proto__: methods,
        [Symbol.iterator]() { return this; },
        next: (sent) => (log("next", sent), wrapResult({ value: at, done: at++ >= end })),
      };
    }
    function asyncCounter(end, wrapResult, methods) {
      var iterator = counter(end, wrapResult, methods);
      return { [Symbol.asyncIterator]: () => iterator };
    }
    function loudResult({ value, done }) {
      return { get done() { return log("done", done); }, get value() { return log("value", value); } };
    }`,
  // A timer fires when the job queue is empty, whatever has been done to promises.
  player: `
    var turns = [];
    function play(number, rounds, change) {
      turns.push(() => ((phase = number), change()));
      for (let round = 0; round < rounds; round++) turns.push(() => start(number, round));
      turns.push(() => flush("phase " + phase));
    }
    function start(number, round) {
      phase = -1;
      phase = number;
      if (phase > 0 || round % 4 === 3) clock(6);
      for (var at = 0; at < probes.length; at++) disturb(() => probes[at](round));
    }
    import("qjs:os").then(function takeTurn(os) {
      turns.shift()();
      if (turns.length > 0) os.setTimeout(() => takeTurn(os), 0);
    });`,
};

const PROMISE_PATCHES = [
  'wrap(Promise.prototype, "then");',
  'watch(Promise.prototype, "then");',
  'watch(Promise.prototype, "constructor");',
  'replace(Promise.prototype, "constructor", #{promiseClass});',
  'replace(Promise.prototype, "constructor", undefined);',
  "replace(Promise, Symbol.species, Plain);",
  'wrap(Promise, "resolve");',
  'watch(Promise, "resolve");',
  'watch(Object.prototype, "then");',
  'watch(Number.prototype, "then");',
  "swap([]);\nswap();",
  "swap([]);\nswap();",
  'swap(["#{tierName}"]);',
  "swap([]);",
  "gc();",
];

const ITERATOR_PATCHES = [
  '#{patch}(generatorPrototype, "#{resumer}");',
  '#{patch}(generatorPrototype, "next");',
  '#{patch}(asyncGeneratorPrototype, "#{resumer}");',
  '#{patch}(arrayIteratorPrototype, "next");',
  'replace(arrayIteratorPrototype, "return", () => (log("return"), {}));',
  'replace(generatorPrototype, "return", undefined);',
  "#{patch}(Iterator.prototype, Symbol.iterator);",
  "watch(Object.prototype, Symbol.asyncIterator);",
  'watch(Object.prototype, "#{resultKey}");',
];

/**
 * The declaration of a coroutine, and a call of it.
 * @param {string} keyword
 * @param {string} steps the kind of its statements
 * @param {string} result the kind of what it returns
 * @returns {import("../grammar/rule.js").Kind}
 */
function coroutine(keyword, steps, result) {
  const declares = `${keyword} @coroutine(x) {
      #{directive}
      let y = x + 0.5;
      const box = { x };
      #{${steps}}
      #{${steps}}
      log("@end", x + y + box.x);
      return #{${result}};
    }`;
  const rule = { text: "@coroutine", declares, disturbances: ["deoptimize(@coroutine);"] };
  return { pool: 3, hasCode: true, rules: [rule] };
}

/**
 * Statements that hold other statements of the same kind.
 * @param {string} kind
 */
function compoundSteps(kind) {
  const inner = `#{${kind}}`;
  return [
    `${inner}\n${inner}`,
    `if (#{sometimes}) {\n${inner}\n} else {\n${inner}\n}`,
    `for (let @turn = 0; @turn < 2; @turn++) {\n${inner}\nbox.read = () => @turn;\n}`,
    `try {\n${inner}\n} catch (error) {\nlog("@caught", error);\n${inner}\n}`,
    `try {\n${inner}\n} finally {\nlog("@finally", x);\n${inner}\n}`,
    `for (const @item of #{syncIterable}) {\nlog("@at", @item);\n${inner}\n#{earlyExit}\n}`,
  ];
}

const forAwait = (/** @type {string} */ kind) => ({
  text: `for await (const @item of #{asyncIterable}) {
      log("@at", @item);
      #{${kind}}
      #{earlyExit}
    }`,
  weight: 3,
});

const PLAIN_STEPS = [
  "y = y * 0.5 + box.x++;",
  "if (#{seldom}) throw #{reason};",
  "if (#{seldom}) return x;",
  "if (phase === #{laterPhase}) x = #{edgeNumber};",
  'log("@at", ((by) => (x = (x + by) | 0))(1));',
  'log("@at", dump(#{consumption}, 2));',
];

const AWAITS = [
  { text: 'x += log("@at", await #{awaitable}) | 0;', weight: 5, staple: true },
  'log("@at", dump([x, await #{awaitable}, y, await #{awaitable}], 2));',
  "box.x = y + ((await #{awaitable}) | 0);",
  "await #{awaitable};",
];

const YIELDS = [
  { text: 'x += log("@at", yield x) | 0;', weight: 4, staple: true },
  'log("@at", dump([y, yield box.x, yield y], 1));',
  "yield;",
  { text: 'log("@at", yield* #{syncIterable});', weight: 2 },
];

/** @type {import("../grammar/rule.js").Grammar} */
export const asynchronous = {
  asyncProbe: {
    rules: [
      { text: 'finish("@task", #{task}(round));', weight: 4 },
      { text: 'const x = round;\nfinish("@chain", #{promise});', weight: 2 },
      {
        text: `const x = round;
          const it = #{asyncGenerator}(x);
          for (let turn = 0; turn < 3; turn++) finish("@next", it.next(turn));
          finish("@request", it.#{resumer}(#{awaitable}));
          finish("@request", it.#{resumer}(x));`,
        weight: 1.5,
      },
      {
        text: `const it = #{syncGenerator}(round);
          for (let turn = 0; turn < #{slot}; turn++) log("@next", dump(it.next(turn), 1));
          log("@request", dump(it.#{resumer}(round), 1));
          log("@request", dump(it.#{resumer}(round), 1));`,
        weight: 1.5,
      },
      { text: 'const x = round;\nlog("@result", dump(#{consumption}, 2));', weight: 1 },
    ].map((rule) => ({
      ...rule,
      staple: true,
      disturbances: [...PROMISE_PATCHES, ...ITERATOR_PATCHES],
    })),
  },
  task: coroutine("async function", "taskStep", "awaitable"),
  syncGenerator: coroutine("function*", "generatorStep", "plainValue"),
  asyncGenerator: coroutine("async function*", "asyncGeneratorStep", "awaitable"),
  taskStep: { leaf: "taskLeaf", ...oneOf(...compoundSteps("taskStep"), forAwait("taskStep")) },
  taskLeaf: oneOf(...AWAITS, ...PLAIN_STEPS),
  generatorStep: { leaf: "generatorLeaf", ...oneOf(...compoundSteps("generatorStep")) },
  generatorLeaf: oneOf(...YIELDS, ...PLAIN_STEPS),
  asyncGeneratorStep: {
    leaf: "asyncGeneratorLeaf",
    ...oneOf(...compoundSteps("asyncGeneratorStep"), forAwait("asyncGeneratorStep")),
  },
  asyncGeneratorLeaf: oneOf(
    ...AWAITS,
    ...YIELDS,
    ...PLAIN_STEPS,
    { text: "yield #{awaitable};", weight: 2 },
    { text: 'log("@at", yield* #{asyncIterable});', weight: 2 },
  ),
  sometimes: oneOf("x & 1", "x % 3 === 0", "phase > 1", "phase === #{laterPhase}"),
  seldom: oneOf("(x & 7) === 3", "phase === #{laterPhase}", "phase > 0 && x & 1"),
  earlyExit: oneOf(
    { text: "", weight: 2, staple: true },
    "break;",
    "if (#{sometimes}) break;",
    "if (#{sometimes}) continue;\nbox.x++;",
    "if (#{seldom}) return y;",
    "if (#{seldom}) throw #{reason};",
  ),
  reason: oneOf("x", '"refused"', 'new RangeError("refused")'),
  plainValue: words('x x (x+1) 0.5 "text" undefined null ({x})'),
  resumer: words("next return return throw throw"),
  resultKey: words("done value return throw"),
  patch: words("wrap watch"),
  tierName: words("baseline optimizing"),
  promiseClass: words("Plain Loud"),

  awaitable: oneOf(
    { text: "#{plainValue}", weight: 3, staple: true },
    { text: "#{promise}", weight: 5, staple: true },
    "#{thenable}",
    "(phase < #{laterPhase} ? #{promise} : #{thenable})",
    "(phase < #{laterPhase} ? x : #{promise})",
  ),
  thenable: oneOf(
    '({ then(resolve) { resolve(log("@then", x)); } })',
    '({ then(resolve, reject) { reject(log("@then", x)); } })',
    '({ then(resolve, reject) { resolve(x); reject(1); throw log("@then", 2); } })',
    '({ then(resolve) { resolve(later(1, log("@then", x))); } })',
    '({ get then() { log("@get"); return (resolve) => resolve(x); } })',
    "({ get then() { throw #{reason}; } })",
    "({ then: 5 })",
  ),
  promise: {
    leaf: "promiseLeaf",
    ...oneOf(
      { text: "#{promise}.then(#{reaction})", weight: 3, staple: true },
      "#{promise}.then(#{reaction}, #{reaction})",
      "#{promise}.then()",
      "#{promise}.catch(#{reaction})",
      "#{promise}.finally(#{reaction})",
      "Promise.resolve(#{promise})",
      "#{promiseClass}.resolve(#{awaitable})",
      "new Promise((resolve) => resolve(#{awaitable}))",
      "(async () => #{awaitable})()",
      "(async () => await #{awaitable})()",
      { text: "Promise.#{combinator}([#{awaitable}, #{awaitable}, x])", weight: 3 },
      "#{promiseClass}.#{combinator}([#{awaitable}, x])",
      "Promise.#{combinator}(#{syncIterable})",
      "Promise.try(#{reaction}, x)",
      "Array.fromAsync(#{asyncIterable})",
    ),
  },
  promiseLeaf: oneOf(
    { text: "Promise.resolve(x)", weight: 2, staple: true },
    { text: "#{task}(x)", weight: 4, needs: ["shallow"], staple: true },
    "later(#{slot} & 3, x)",
    "(#{seldom} ? Promise.reject(#{reason}) : later(1, x))",
    "Promise.reject(#{reason})",
    "new Promise((resolve, reject) => { resolve(x); reject(1); resolve(2); })",
    "(({ promise, resolve }) => (later(1, x).then(resolve), promise))(Promise.withResolvers())",
    "(phase < #{laterPhase} ? Promise : #{promiseClass}).resolve(x)",
    'wrap(Object.assign(later(0, x), { then: nativeThen }), "then")',
    "Object.assign(later(0, x), { constructor: Object })",
  ),
  combinator: words("all all all allSettled race any"),
  reaction: oneOf(
    { text: '(value) => log("@then", value)', weight: 3, staple: true },
    '(value) => (log("@then", value), #{awaitable})',
    '(value) => { throw log("@then", value); }',
    'async (value) => log("@then", await value)',
  ),

  syncIterable: oneOf(
    { text: "#{syncGenerator}(x)", weight: 6, needs: ["shallow"], staple: true },
    { text: "counter(2, #{resultWrapper}, #{closingMethods})", weight: 2, staple: true },
    "[x, 2]",
    "new Set([x, 0.5])",
    { text: "#{syncGenerator}(x).#{iteratorHelper}", needs: ["shallow"] },
  ),
  iteratorHelper: oneOf("take(2)", "drop(1)", 'map((item) => log("@map", item))'),
  asyncIterable: oneOf(
    { text: "#{asyncGenerator}(x)", weight: 5, needs: ["shallow"], staple: true },
    { text: "#{syncIterable}", weight: 2, staple: true },
    "asyncCounter(2, (result) => later(#{slot} & 1, result), #{closingMethods})",
    "asyncCounter(2, #{resultWrapper}, #{closingMethods})",
    "[later(1, x), 2, #{thenable}]",
  ),
  resultWrapper: oneOf(
    { text: "(result) => result", weight: 3, staple: true },
    "loudResult",
    "(result) => (phase < #{laterPhase} ? result : loudResult(result))",
    "(result) => (phase === #{laterPhase} ? 5 : result)",
    "({ value, done }) => (done ? { done: 1 } : { value })",
  ),
  closingMethods: oneOf(
    "null",
    '{ return: (value) => (log("@return", value), { value, done: true }) }',
    '{ return: () => ({ done: false }), throw: (value) => ({ value: log("@throw", value) }) }',
    '{ return() { throw log("@return", 1); } }',
    '{ return: () => log("@return", 1) }',
    '{ get return() { return void log("@get"); } }',
  ),
  consumption: oneOf(
    "[...#{syncIterable}]",
    "(([first, second = 9]) => [first, second])(#{syncIterable})",
    "(([, ...rest]) => rest)(#{syncIterable})",
    "Array.from(#{syncIterable})",
    "Array.of(1, ...#{syncIterable})",
    "new Set(#{syncIterable})",
    "(() => { for (const item of #{syncIterable}) if (item & 1) return item; })()",
  ),
};
