// Numeric expressions. While types are stable an `int` is a small integer, a `word` is any
// 32-bit integer, and a `number` mostly has a fraction.

import { patchesOf, plain, words } from "./rule.js";

/**
 * @param {string} name
 * @param {string} operands
 * @returns {import("./rule.js").Rule}
 */
function math(name, operands) {
  return { text: `Math.${name}(${operands})`, cost: 4, disturbances: patchesOf("Math", name) };
}

const UNARY_MATH = ["abs", "fround", "sin", "cos", "atan", "cbrt", "tanh"];
const ROUNDING_MATH = ["floor", "ceil", "round", "trunc", "sign"];

/** @type {import("./rule.js").Rule[]} */
const intArithmetic = [
  { text: "(#{int same} + #{int addend})", weight: 8, staple: true },
  { text: "(#{int} - #{int})", weight: 4, staple: true },
  { text: "(#{word} & #{mask})", weight: 3, staple: true },
  { text: "(#{int} * #{int})", weight: 3, needs: ["free"] },
  { text: "(#{condition} ? #{int same} : #{int same})", weight: 3 },
  ...plain([
    "((#{int} * #{int}) % #{divisor})",
    "((#{int} & #{mask}) * #{smallInt})",
    "(#{int} % #{divisor})",
    "(#{word} % #{divisor})",
    "(#{int} % (#{int} | 1))",
    "((#{int} * 4) / 4)",
    "((#{int} / #{divisor}) | 0)",
    "(#{word} >> 20)",
    "(#{word} >>> 24)",
    "(#{word} << 24 >> 24)",
    "(-#{int})",
    "(~#{int})",
    "(+#{condition})",
    "(#{int same} || #{int same})",
    "(#{int same} && #{int same})",
    "(#{int same} ?? #{int same})",
    "(#{target int}++)",
    "(--#{target int})",
  ]),
  { text: "(#{assignment int})", loads: true },
  math("abs", "#{int}"),
  math("min", "#{int}, #{int}"),
  math("max", "#{int}, #{int}"),
  math("max", "#{int}, #{int}, #{smallInt}"),
  math("clz32", "#{word}"),
  ...ROUNDING_MATH.map((name) => ({ ...math(name, "#{number}"), weight: 0.5 })),
];

/** @type {import("./rule.js").Rule[]} */
const intLoads = [
  { text: "#{variable object}.#{intField}", weight: 8, loads: true },
  { text: "#{variable array}[#{index}]", weight: 6, loads: true },
  { text: "#{variable array}.length", weight: 2 },
  { text: "#{variable typed}.length" },
  { text: "(#{variable typed}[#{index}] & #{mask})", weight: 3 },
  { text: "#{variable object}.base", weight: 2, loads: true },
  { text: "#{variable object}.total", weight: 2, cost: 15, loads: true },
  { text: "#{variable object}.scale(#{int stored})", weight: 5, cost: 20, loads: true },
  { text: "#{crowd}[#{index}].#{intField}", weight: 2, loads: true },
  { text: "#{crowd}[#{index}].scale(#{int stored})", weight: 2, cost: 20, loads: true },
  { text: "#{newObject}.#{intField}", loads: true },
  { text: "#{newObject}.scale(#{int stored})", cost: 20, loads: true },
  ...plain(
    [
      "(#{variable array}[#{looseIndex}] ?? #{smallInt})",
      "(#{variable object}.missing ?? #{smallInt})",
      "#{variable object}?.#{intField}",
      "#{variable object}[#{fieldKey}]",
      "({ x: #{int stored}, y: #{int stored} }).#{intField}",
      "[#{int stored}, #{int stored}][#{int} & 1]",
    ],
    { loads: true, cost: 4 },
  ),
  {
    text: "(#{map}.get(#{index}) ?? #{smallInt})",
    loads: true,
    cost: 5,
    disturbances: patchesOf("Map.prototype", "get"),
  },
  { text: "#{string}.length", weight: 2 },
  { text: "#{string}.indexOf(#{stringLiteral})", cost: 5 },
  { text: "#{variable array}.indexOf(#{int})", cost: 8 },
  {
    text: "#{string}.charCodeAt(0)",
    cost: 4,
    disturbances: patchesOf("String.prototype", "charCodeAt"),
  },
  { text: "(#{string}.charCodeAt(#{looseIndex}) | 0)", cost: 4 },
  { text: "Number(#{bigint} & 255n)", cost: 4 },
];

/** @type {import("./rule.js").Rule[]} */
const intCalls = [
  { text: "#{helper}(#{int stored}, #{int stored})", weight: 7, loads: true },
  { text: "#{adder}(#{int addend}, #{int addend})", weight: 3, loads: true },
  { text: "#{tick}", cost: 12 },
  ...plain(
    [
      "#{helper}(#{int stored}, #{int stored}, #{int stored})",
      "(#{helper}(#{int stored}) | 0)",
      // The engine cannot compile `name?.()` inside `with`.
      "(0, #{helper})?.(#{int stored}, #{int stored})",
      "#{helper}(...[#{int stored}, #{int stored}])",
      "#{helper}.bind(null, #{int stored})(#{int stored})",
      "((@k) => #{int stored function int=@k})(#{int stored})",
    ],
    { loads: true, cost: 15, weight: 0.6 },
  ),
  {
    text: "#{helper}.call(#{receiver}, #{int stored}, #{int stored})",
    loads: true,
    cost: 5,
    disturbances: patchesOf("Function.prototype", "call"),
  },
  {
    text: "#{helper}.apply(#{receiver}, [#{int stored}, #{int stored}])",
    loads: true,
    cost: 15,
    disturbances: patchesOf("Function.prototype", "apply"),
  },
];

/** @type {import("./rule.js").Grammar} */
export const numbers = {
  int: { leaf: "intLeaf", rules: [...intArithmetic, ...intLoads, ...intCalls] },
  intLeaf: {
    rules: [
      { text: "#{variable int same}", weight: 4, staple: true },
      { text: "#{smallInt}", staple: true },
    ],
  },
  word: {
    leaf: "wordLeaf",
    rules: [
      { text: "((#{word} + #{word}) | 0)", weight: 4, staple: true },
      { text: "(#{word} #{bitwise} #{word})", weight: 4, staple: true },
      { text: "(#{word} #{signedShift} #{shift})", weight: 3 },
      { text: "#{int same}", weight: 3, staple: true },
      { ...math("imul", "#{word}, #{word}"), weight: 2 },
      ...plain([
        "((#{word} - #{word}) | 0)",
        "((#{word} + #{word} + #{word}) >> 0)",
        // Beyond 2^53 the product is rounded first, so it is not a wrapping multiplication.
        "((#{word} * #{word}) | 0)",
        "((#{word} * #{wordLiteral} + #{int}) & 0x7fffffff)",
        "((#{word} * #{smallInt}) | 0)",
        "((#{word} / #{word}) | 0)",
        "((#{word} / #{divisor}) | 0)",
        "((#{word} % #{int}) | 0)",
        "((#{unsigned} % #{divisor}) | 0)",
        "((#{unsigned} / #{divisor}) | 0)",
        "((#{unsigned} + #{unsigned}) | 0)",
        "((#{word} + #{number}) | 0)",
        "((-#{word}) | 0)",
        "(#{word} #{signedShift} #{int})",
        "((#{variable word id=1} << 7) | (#{variable word id=1} >>> 25))",
        "(~#{word})",
        "(~~#{number})",
        "((#{number} * 4294967296) | 0)",
        "(#{variable typed}[#{looseIndex}] | 0)",
        "(#{condition} ? #{word same} : #{word same})",
      ]),
    ],
  },
  wordLeaf: {
    rules: [
      { text: "#{variable word same}", weight: 4, staple: true },
      { text: "#{intLeaf same}", weight: 2, staple: true },
      { text: "#{wordLiteral}", staple: true },
    ],
  },
  unsigned: {
    rules: plain(["(#{word} >>> 0)", "(#{word} >>> #{shift})", "(#{word} >>> #{int})"]),
  },
  number: {
    leaf: "numberLeaf",
    rules: [
      { text: "(#{number same} + #{number addend})", weight: 5, staple: true },
      { text: "(#{number} - #{number})", weight: 3, staple: true },
      { text: "(#{number} * #{fraction})", weight: 3, staple: true },
      { text: "#{variable object}.w", weight: 3, loads: true },
      { text: "#{floatArray}[#{index}]", weight: 3, loads: true },
      { text: "#{variable typed}[#{index}]", weight: 3 },
      { text: "#{floatHelper}(#{number stored})", weight: 3, loads: true },
      { text: "#{adder}(#{number addend}, #{number addend})", loads: true },
      ...plain([
        "((#{number} * #{number}) % 1000)",
        "(#{number} / #{divisor})",
        "(#{number} / (#{int} + 0.5))",
        "(#{number} % #{fraction})",
        "(#{int} / #{divisor})",
        "(#{int} * #{fraction})",
        "(#{word} - #{word})",
        "(#{unsigned} / 4294967296)",
        "#{unsigned}",
        "(-#{number})",
        "((#{number} % 8) ** 2)",
        "(#{condition} ? #{number same} : #{int same})",
      ]),
      ...UNARY_MATH.map((name) => ({ ...math(name, "#{number}"), weight: 0.4 })),
      math("sqrt", "Math.abs(#{number})"),
      math("min", "#{number}, #{number}"),
      math("max", "#{number}, #{int}"),
      math("pow", "#{fraction}, #{index}"),
      math("atan2", "#{number}, #{number}"),
      math("hypot", "#{number}, #{int}"),
    ],
  },
  numberLeaf: {
    rules: [
      { text: "#{variable number same}", weight: 3, staple: true },
      { text: "#{fraction}", staple: true },
    ],
  },
  // These give NaN, -0 and infinities readily, which would swamp a variable, so they are only
  // printed.
  delicateNumber: {
    rules: [
      ...plain([
        "(#{int} / #{int})",
        "(#{int} % #{int})",
        "(#{word} % #{word})",
        "(#{word} / #{divisor})",
        "(#{word} + #{word})",
        "(#{word} * #{word})",
        "(#{int} * #{int})",
        "(#{int} * 0)",
        "(#{number} + 0)",
        "(0 - #{number})",
        "(1 / (#{int} * #{int}))",
        "(1 / (#{int} % #{divisor}))",
        "(#{number} / #{number})",
        "(#{number} % #{number})",
        "(#{int} ** #{index})",
        "(#{number} ** #{number})",
        "(#{number} #{arithmetic} #{edgeNumber})",
        "(#{edgeNumber} #{arithmetic} #{int})",
        "(#{edgeNumber} #{arithmetic} #{edgeNumber})",
        "#{string}.charCodeAt(#{looseIndex})",
        "(+#{string})",
      ]),
      ...["sqrt", "log", "exp", ...ROUNDING_MATH].map((name) => math(name, "#{number}")),
      math("min", "#{number}, #{edgeNumber}"),
      math("max", "#{edgeNumber}, #{int}"),
    ],
  },
  bigint: {
    leaf: "bigintLeaf",
    rules: plain(
      [
        "(#{bigint} + #{bigint})",
        "(#{bigint} - #{bigint})",
        "(#{bigint} * #{bigint})",
        "(#{bigint} #{bitwise} #{bigint})",
        "(#{bigint} / (#{bigint} | 1n))",
        "(#{bigint} % (#{bigint} | 1n))",
        "(#{bigint} #{signedShift} (#{bigint} & 31n))",
        "(-#{bigint})",
        "BigInt(#{word} | 0)",
        "#{bigintArray}[#{index}]",
      ],
      { cost: 4 },
    ),
  },
  bigintLeaf: { rules: plain(["#{bigintGlobal}", "#{bigintLiteral}"], { staple: true }) },
  // Stores use only these, so that no array becomes long.
  index: {
    rules: plain(["(#{int} & 7)", "(#{intLeaf} & 7)", "(#{word} >>> 29)", "#{slot}"], {
      staple: true,
    }),
  },
  slot: words("0 1 2 3 4 5 6 7"),
  looseIndex: {
    rules: plain(["#{index}", "#{int}", "(#{int} % 12)", "(#{index} / 2)", "(#{index} - 1)"]),
  },
  arithmetic: words("+ - * / % | & ^ << >> >>>"),
  bitwise: words("& | ^ ^"),
  signedShift: words("<< >>"),
  intField: words("x y"),
  fieldKey: { rules: plain(['"x"', '(#{condition} ? "x" : "y")', '"xy"[#{int} & 1]']) },
  receiver: words('undefined null 1 "text" globalThis'),
};
