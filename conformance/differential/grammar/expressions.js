// Expressions that are not numbers: conditions, strings, new objects, and values of any type.

import { plain, words } from "./rule.js";

/** @type {import("./rule.js").Grammar} */
export const expressions = {
  condition: {
    leaf: "conditionLeaf",
    rules: [
      { text: "(#{int} #{comparison} #{int})", weight: 8, staple: true },
      { text: "(#{number} #{comparison} #{number})", weight: 3 },
      { text: "(#{string} #{comparison} #{string})", weight: 2, cost: 3 },
      ...plain([
        "(#{word} #{comparison} #{word})",
        "(#{unsigned} #{comparison} #{unsigned})",
        "(#{unsigned} #{comparison} #{word})",
        "(#{int} #{comparison} #{number})",
        "(#{number} #{comparison} #{edgeNumber})",
        "(#{bigint} #{comparison} #{bigint})",
        "(#{bigint} #{comparison} #{int})",
        "(#{bigint} #{comparison} #{number})",
        "(#{primitive} #{comparison} #{primitive})",
        "(#{any} #{equality} #{nothing})",
        "(#{variable object} #{equality} #{variable object})",
        "(#{variable number id=1} !== #{variable number id=1})",
        "(!#{any})",
        "(!#{condition})",
        "(#{condition} && #{condition})",
        "(#{condition} || #{condition})",
        "(typeof #{any} #{equality} #{typeName})",
        "(#{propertyName} in #{variable object})",
        "(#{looseIndex} in #{variable array})",
        "(#{variable object} instanceof #{constructor})",
      ]),
      ...plain(
        [
          "Object.is(#{delicateNumber}, #{edgeNumber})",
          "Number.isInteger(#{number})",
          "isNaN(#{delicateNumber})",
          "Array.isArray(#{any})",
          "#{map}.has(#{primitive})",
          "#{variable object}.hasOwnProperty(#{propertyName})",
          "#{variable array}.includes(#{int})",
        ],
        { cost: 5, weight: 0.5 },
      ),
    ],
  },
  conditionLeaf: {
    rules: plain(["(#{intLeaf} #{comparison} #{intLeaf})", "((#{intLeaf} & 1) === 0)"], {
      staple: true,
    }),
  },
  // Conditions on `phase` guard code that has never run when it is compiled.
  rare: {
    rules: plain(
      [
        "((#{intLeaf} & 15) === 11)",
        "(phase === #{laterPhase} && #{conditionLeaf})",
        "(phase > #{laterPhase} && (#{intLeaf} & 3) === 1)",
      ],
      { staple: true },
    ),
  },
  comparison: words("< < <= > >= === !== == !="),
  equality: words("=== !== == !="),
  nothing: words("null undefined"),
  typeName: words('"number" "string" "object" "undefined" "function" "bigint" "boolean"'),
  propertyName: words('"x" "w" "base" "missing" "extra"'),
  string: {
    leaf: "stringLeaf",
    rules: [
      { text: "(#{string same} + #{piece})", weight: 4, cost: 5, staple: true },
      { text: "(#{string} + #{string})", weight: 2, cost: 5, needs: ["free"] },
      { text: '(#{string} + "long".repeat(130))', cost: 40, needs: ["free"] },
      ...plain(
        [
          "(#{piece} + #{string same})",
          "`${#{int numeric}}:${#{string same}}`",
          "#{string}.slice(0, 1 + #{index})",
          "#{string}.slice(-9)",
          "#{string same}.substring(#{index})",
          "#{string same}.toUpperCase()",
          "(#{condition} ? #{string same} : #{string same})",
          "#{piece}",
        ],
        { cost: 6 },
      ),
    ],
  },
  stringLeaf: {
    rules: [
      { text: "#{variable string}", weight: 3, staple: true },
      { text: "#{stringLiteral}", staple: true },
    ],
  },
  // A string whose length does not depend on that of any other.
  piece: {
    rules: [
      { text: "#{stringLiteral}", weight: 3, staple: true },
      ...plain(
        [
          '("" + #{int numeric})',
          "String(#{number numeric})",
          "(#{word} >>> 0).toString(16)",
          "String.fromCharCode(97 + #{index})",
          "String.fromCharCode(#{word})",
          '(#{stringLeaf}[#{looseIndex}] ?? "?")',
          "#{stringLeaf}.charAt(#{index})",
          "(typeof #{any})",
        ],
        { cost: 8 },
      ),
    ],
  },
  newObject: {
    rules: [{ text: "#{maker}(#{int stored}, #{int stored}, #{number stored})", cost: 30 }],
  },
  primitive: {
    rules: plain(["#{int}", "#{number}", "#{string}", "#{condition}", "#{nothing}", '"3"']),
  },
  any: {
    rules: [
      { text: "#{int}", weight: 4, staple: true },
      { text: "#{delicateNumber}", weight: 4, staple: true },
      { text: "#{number}", weight: 2 },
      ...plain([
        "#{word}",
        "#{unsigned}",
        "#{string}",
        "#{condition}",
        "#{bigint}",
        "#{variable object}.missing",
        "#{variable array}[#{looseIndex}]",
        "#{variable typed}[#{looseIndex}]",
        "#{stringLeaf}[#{looseIndex}]",
        "(#{primitive} + #{primitive})",
      ]),
    ],
  },
  // Ways to reach tick(), which fires an armed disturbance. A JIT can inline the first few; the
  // rest stay real calls, so the running frame has to notice the change afterwards.
  tick: {
    rules: plain(
      [
        "tick()",
        "ticker.now",
        "(+ticker)",
        "tickerProxy.now",
        "Reflect.apply(tick, null, [])",
        "tickBehindEval()",
      ],
      { staple: true },
    ),
  },
};
