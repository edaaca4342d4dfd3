// Probes of property access: every form of it on special names and on every kind of receiver, a
// write between two reads that may see it, and keys that are computed strings.

import { oneOf, subjects, words } from "../grammar/rule.js";

/** @type {import("../generator/probes.js").ProbeFamily} */
export const ACCESS = {
  kind: "accessProbe",
  probes: 3,
  support: `
    var shared = 1;
    var lookedUp = {};
    function usedAsKey(text) {
      calls += lookedUp[text] === undefined;
      return text;
    }
    function flat(text) {
      return [...text].join("");
    }
    function store(object, key, value) {
      object[key] = value;
    }`,
};

const forms = oneOf(
  "#{place}",
  "(#{place} = #{stored})",
  "(#{place} #{compound}= #{stored})",
  { text: "(#{place} #{logical}= #{stored})", weight: 3, staple: true },
  "#{place}++",
  "--#{place}",
  "typeof #{place}",
  "delete #{place}",
  "#{place}?.(0)",
  "receiver?.#{specialName}",
  "receiver?.[key]?.length",
  "delete receiver?.#{specialName}",
  "key in receiver",
  "(({ #{specialName}: found = 5 }) => found)(receiver)",
  "(({ [key]: found, ...others }) => [found, others])(receiver)",
  "([#{place} = 2] = [#{stored}], step)",
  "({ found: #{place} } = { found: #{stored} })",
  "(() => { for (#{place} of [1, 2]) step++; })()",
  "({ __proto__: Object(receiver), read() { return super.#{specialName} ??= 3; } }).read()",
  "Reflect.get(Object(receiver), key, receiver)",
  {
    text: "(() => { with (Object(receiver)) return length #{logical}= #{stored}; })()",
    needs: ["sloppy"],
  },
);

const receivers = [
  '"abc"',
  '"x".repeat(600) + calls',
  "[1, 2, 3]",
  "[]",
  "{ length: 2, name: 1, size: 3, 0: 4 }",
  "function named(a, b) {}",
  "new Uint8Array(4)",
  "(function () { return arguments; })(1, 2)",
];

const otherReceivers = [
  ...receivers,
  '""',
  "7",
  "1.5",
  "true",
  "3n",
  'Symbol("receiver")',
  "#{nothing}",
  'new String("boxed")',
  "new Array(5)",
  "Object.#{lock}([1, 2])",
  "Object.create([1, 2, 3])",
  "Object.create(new Int8Array(2))",
  "Object.create(null)",
  "new (class extends Array {})(1, 2)",
  '(function () { "use strict"; return arguments; })(1, 2)',
  "() => 1",
  "class Named { static size = 2; }",
  "(function (a, b) {}).bind(null, 1)",
  "Math.max.bind()",
  "new Map([[1, 2]])",
  "new ArrayBuffer(8)",
  "new DataView(new ArrayBuffer(8))",
  "/a/g",
  'new RangeError("made")',
  "spy([1, 2])",
  "spy({ length: 1 })",
  'watch({ length: 2 }, "length")',
  "globalThis",
];

/**
 * A write through `q` between two reads through `p`, where the two may be one thing.
 * @param {string} subject
 * @param {string} read
 * @param {string} write
 */
function readWriteRead(subject, read, write) {
  return {
    text: `const p = #{${subject}};
      const q = #{relative}(p, () => #{${subject}}, round);
      const before = #{${read} id=1};
      #{around}(() => #{${write}});
      const between = #{${read} id=1};
      for (let turn = 0; turn < 3; turn++) {
        #{${write}};
        step += +(#{${read} id=1}) || 0;
      }
      return [before, between, step, #{${read}}, p];`,
    weight: 1.5,
  };
}

const RELATIONS = [
  "(same) => same",
  "(same, other) => other()",
  "(same, other, round) => (round & 1 ? same : other())",
];

/** @type {import("../grammar/rule.js").Grammar} */
export const access = {
  accessProbe: oneOf(
    {
      text: `const receiver = #{accessReceiver};
        const key = #{accessKey};
        return [#{accessForm}, #{accessForm}, receiver];`,
      weight: 6,
      staple: true,
      disturbances: [
        'watch(#{receiverAncestor}, "#{addedSpecialName}");',
        'replace(#{receiverAncestor}, "#{addedSpecialName}", 6);',
      ],
    },
    readWriteRead("aliasedArray", "arrayRead", "arrayWrite"),
    readWriteRead("aliasedObject", "objectRead", "objectWrite"),
    readWriteRead("aliasedView", "viewRead", "viewWrite"),
    `function mapped(p) {
       const before = [p, arguments[0], shared];
       #{variableWrite};
       return [before, p, arguments[0], shared, globalThis.shared];
     }
     return mapped(round);`,
    {
      text: `const table = { [#{computedString id=1}]: 1 };
        const key = #{computedString};
        table[key] = 2;
        const map = new Map([[1, 1], [2, 2], [3, 3], [flat(key), 4]]);
        const copies = Object.keys(table).map((name) => table[flat(name)]);
        const equal = [key == flat(key), key === flat(key), new Set([key, flat(key)]).size];
        return [table[#{computedString id=1}], copies, map.get(key), equal, flat(key) in table];`,
      weight: 3,
    },
  ),
  accessReceiver: subjects("usualReceiver", "otherReceiver"),
  usualReceiver: oneOf(...receivers),
  otherReceiver: oneOf(...otherReceivers),
  receiverAncestor: words("Object.prototype String.prototype Array.prototype Number.prototype"),
  specialName: words(
    "length length length length length name prototype constructor __proto__ size byteLength " +
      "lastIndex callee message toString",
  ),
  addedSpecialName: words("name size byteLength callee 0 1 5"),
  accessKey: words(
    '"length" "length" "name" "__proto__" 0 1 5 "0" "-0" (-0) (-1) 1.5 (round&3) "NaN" ' +
      '"Infinity" 4294967295 Symbol.iterator ("len"+"gth".slice(step)) undefined',
  ),
  place: oneOf(
    { text: "receiver.#{specialName}", weight: 3, staple: true },
    'receiver["#{specialName}"]',
    "receiver[key]",
  ),
  accessForm: forms,
  compound: words("+ + - | & >>> %"),
  logical: words("?? || &&"),
  stored: words('0 1 1 2 4 (-1) 0.5 "2" (round&3) undefined'),

  relative: {
    pool: 2,
    rules: RELATIONS.map((relation) => ({
      text: "@relate",
      declares: `#{mutable} @relate = ${relation};`,
      staple: true,
      disturbances: [
        ...RELATIONS,
        "(same) => new Proxy(same, {})",
        "(same) => Object.create(same)",
        "(same, other) => getPrototypeOf(Object.setPrototypeOf(same, Object.create(other())))",
      ].map((other) => `@relate = ${other};`),
    })),
  },
  around: oneOf("((write) => write())", "[1].forEach", "disturb", "Array.of(1, 2).map"),
  aliasedArray: subjects("usualArray", "otherArray"),
  arrayRead: oneOf(
    "p.length",
    "(p.length #{logical}= 1)",
    "(p.length += 0)",
    'p["length"]',
    "p[#{slot}]",
    "p[p.length - 1]",
    "p.at(-1)",
    "(#{slot} in p)",
    "p.indexOf(7)",
  ),
  arrayWrite: oneOf(
    "q.push(7)",
    "q.pop()",
    "q.shift()",
    "q.unshift(7)",
    "q.reverse()",
    "q.fill(round)",
    "q.splice(1, 1)",
    "(q.length = #{slot})",
    "q.length++",
    "(q[q.length] = 7)",
    "(q[#{slot}] = round + 0.5)",
    'store(q, "length", #{slot})',
    'store(q, "#{slot}", 7)',
    "delete q[#{slot}]",
  ),
  aliasedObject: subjects("usualRecord", "otherRecord"),
  objectRead: oneOf(
    "p.a",
    "p.added",
    "(p.a #{logical}= 1)",
    'p["ab"[step & 1 ? 1 : 0]]',
    "p[0]",
    '("a" in p)',
    "Object.keys(p).length",
    "({ ...p }).a",
  ),
  objectWrite: oneOf(
    "(q.a = round)",
    "q.a++",
    "(q.added = round)",
    "(q[0] = round)",
    'store(q, "a", round + 0.5)',
    "delete q.a",
    "Object.assign(q, { a: round })",
    'Object.defineProperty(q, "a", { value: round })',
    'Reflect.set(q, "a", round)',
    "({ a: q.a } = { a: round })",
  ),
  aliasedView: subjects("integerView", "integerView", ["@kept.buffer.resize(#{slot});"]),
  integerView: oneOf("new #{integerType}Array(new ArrayBuffer(32, { maxByteLength: 64 }))"),
  integerType: words("Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32"),
  viewRead: oneOf("p[#{slot}]", "p[0]", "p.length", "new DataView(p.buffer).getInt16(0, true)"),
  viewWrite: oneOf(
    "(q[#{slot}] = round * 77)",
    "q[0]++",
    "q.fill(round)",
    "q.set([round, 2])",
    "q.copyWithin(0, 1)",
    "(new #{integerType}Array(q.buffer)[0] = -round)",
    "new DataView(q.buffer).setUint8(0, round)",
    "q.buffer.resize(8 * (round & 7))",
  ),
  variableWrite: oneOf(
    "p = -1",
    "arguments[0] = -2",
    "store(arguments, 0, -3)",
    "[].fill.call(arguments, -4)",
    'eval("p = shared = round")',
    'store(globalThis, "shared", round)',
    "[1].forEach(() => (p = shared = round))",
  ),

  computedString: oneOf(
    "#{stringSource}",
    { text: "(usedAsKey(#{stringSource}) + #{suffix})", weight: 3, staple: true },
    "(#{stringSource} + #{suffix})",
    "`${usedAsKey(#{stringSource})}${#{suffix}}`",
    "usedAsKey(#{stringSource}).concat(#{suffix})",
  ),
  stringSource: oneOf(
    '("key" + round)',
    "String(round)",
    "(round / 4).toFixed(1)",
    '("key " + round).padEnd(#{textLength}, " ")',
    '("key " + round).padEnd(#{textLength}).replace(/\\s/g, "")',
    '("key" + round + "x".repeat(#{textLength}))',
    '("Key" + round).toLowerCase()',
    '["key", round].join("-")',
    '("\\u4e16key" + round).slice(1)',
    '"ab".repeat(#{textLength}).substring(round)',
    "JSON.stringify({ round })",
    "Object.prototype.toString.call(round & 1 ? [] : true)",
    "typeof round",
  ),
  textLength: words("12 40 40 520 600 1100"),
  suffix: oneOf('"s"', '"_as_first_entered"', "round", '""', '"\\u4e16"', '"y".repeat(600)'),
};
