// The variables, arrays and maps that outlive a call, each with the ways to disturb it.

import { plain, words } from "./rule.js";

/** @typedef {import("./rule.js").Rule} Rule */

/**
 * @param {string} initial
 * @param {string} edge
 * @returns {Rule[]}
 */
function variableRules(initial, edge) {
  const disturbances = [`@state = ${edge};`, `@state = ${edge};`, "@state = #{odd};"];
  return [
    { text: "@state", declares: `#{mutable} @state = ${initial};`, weight: 4, disturbances },
    {
      text: "@state",
      declares: `globalThis.@state = ${initial};`,
      disturbances: [
        ...disturbances,
        "delete globalThis.@state;",
        'Object.defineProperty(globalThis, "@state", { writable: false });',
        `Object.defineProperty(globalThis, "@state", { get: () => ${edge}, set() { calls++; } });`,
      ],
    },
  ];
}

const ARRAY_DISTURBANCES = [
  "@list[#{slot}] = #{odd};",
  "@list[#{slot}] = #{edgeNumber};",
  "@list.fill(#{edgeInt});",
  "delete @list[#{slot}];",
  "@list.length = #{slot};",
  "@list.length = 12;",
  "@list[20] = 1;",
  "@list.push(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);",
  "@list.shift();",
  "@list.extra = 1;",
  "Object.#{lock}(@list);",
  "Object.defineProperty(@list, #{slot}, { get: () => calls++, set() { calls++; } });",
  "Object.defineProperty(@list, #{slot}, { writable: false });",
  `Object.setPrototypeOf(@list, [9, 8, 7, 6, 5, 4, 3, 2, 1]);
   @list.length = 3;`,
  `preserve(#{arrayAncestor id=1}, 6);
   #{arrayAncestor id=1}[6] = #{edgeNumber};
   @list.length = 5;`,
  `preserve(#{arrayAncestor id=1}, 2);
   #{arrayAncestor id=1}[2] = 77;
   delete @list[2];`,
];

/**
 * @param {string} element
 * @returns {Rule[]}
 */
function arrayRules(element) {
  const literal = `[${Array(8).fill(element).join(", ")}]`;
  return [literal, literal, `new Array(8).fill(${element})`].map((initial) => ({
    text: "@list",
    declares: `#{binding} @list = ${initial};`,
    disturbances: ARRAY_DISTURBANCES,
  }));
}

const TYPED_DISTURBANCES = [
  "@view.buffer.transfer();",
  "@view.fill(#{edgeNumber});",
  'Object.defineProperty(@view, "length", { value: 3 });',
];

/** @type {import("./rule.js").Grammar} */
export const state = {
  mutable: words("var let"),
  binding: words("var let const const"),
  lock: words("freeze freeze seal preventExtensions"),
  arrayAncestor: words("Array.prototype Object.prototype"),
  intGlobal: { pool: 2, rules: variableRules("#{smallInt}", "#{edgeInt}") },
  wordGlobal: { pool: 1, rules: variableRules("#{wordLiteral}", "#{edgeNumber}") },
  numberGlobal: { pool: 1, rules: variableRules("#{fraction}", "#{edgeNumber}") },
  stringGlobal: { pool: 1, rules: variableRules("#{stringLiteral}", "#{edgeString}") },
  bigintGlobal: { pool: 1, rules: variableRules("#{bigintLiteral}", "#{bigintLiteral}") },
  // Nothing assigns these while the code warms up, so a JIT may fold them.
  intConstant: {
    pool: 2,
    rules: [
      { text: "@fixed", declares: "#{binding} @fixed = #{smallInt};", weight: 2 },
      ...variableRules("#{smallInt}", "#{edgeInt}"),
    ],
  },
  arrayGlobal: { pool: 2, rules: arrayRules("#{smallInt}") },
  floatArray: { pool: 1, rules: arrayRules("#{fraction}") },
  // No buffer has two element types, since the bits of a NaN are not defined.
  typedGlobal: {
    pool: 2,
    rules: [
      {
        text: "@view",
        declares: "#{binding} @view = #{elementType}Array.of(1, -2, 3.5, 200, -70000, 6, 3e9, 8);",
        weight: 2,
        disturbances: TYPED_DISTURBANCES,
      },
      {
        text: "@view",
        declares: `const @buffer = new ArrayBuffer(80, { maxByteLength: 128 });
          #{binding} @view = new #{elementType}Array(@buffer#{viewRange}).fill(#{smallInt});`,
        disturbances: [
          ...TYPED_DISTURBANCES,
          "@buffer.resize(#{slot} * 8);",
          "@buffer.resize(#{slot});",
          "@buffer.resize(128);",
        ],
      },
    ],
  },
  viewRange: { rules: plain(["", ", 8", ", 16, 8"], { staple: true }) },
  elementType: words(
    "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Int32 Uint32 Float16 Float32 Float64 Float64",
  ),
  bigintArray: {
    pool: 1,
    rules: ["BigInt64Array", "BigUint64Array"].map((type) => ({
      text: "@view",
      declares: `const @view = new ${type}(8).fill(#{bigintLiteral});`,
      disturbances: ["@view.buffer.transfer();"],
    })),
  },
  map: {
    pool: 1,
    rules: [
      {
        text: "@map",
        declares: '#{binding} @map = new Map([[0, 5], [1, 6], [2, 7], ["a", 8], [NaN, 9]]);',
        disturbances: [
          "@map.clear();",
          "@map.set(#{slot}, #{odd});",
          "@map.get = () => #{edgeNumber};",
        ],
      },
    ],
  },
  // What a kernel gets in place of the array it warmed up on.
  oddArray: {
    rules: plain([
      "[]",
      "[1, , 3, , 5, 6, 7, 8]",
      "[0.5, -0, NaN, 4, 5, 6, 7, 8]",
      "Object.freeze([1, 2, 3, 4, 5, 6, 7, 8])",
      "new Proxy([1, 2, 3, 4, 5, 6, 7, 8], {})",
      "new (class extends Array {})(1, 2, 3, 4, 5, 6, 7, 8)",
      "(function () { return arguments; })(1, 2, 3, 4, 5, 6, 7, 8)",
      "({ __proto__: Array.prototype, length: 2, 0: 4, 1: 5 })",
      "new Int16Array(8)",
      '"12345678"',
    ]),
  },
  oddTyped: { rules: plain(["new #{elementType}Array(#{slot} * 2).fill(#{edgeNumber})"]) },
};
