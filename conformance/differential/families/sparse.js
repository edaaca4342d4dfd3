// Probes that take an array through a sequence of operations, between dense, holey and sparse. The
// dump of the array shows every own property with its attributes.

import { oneOf, words } from "../grammar/rule.js";

/** @type {import("../generator/probes.js").ProbeFamily} */
export const SPARSE = {
  kind: "sparseProbe",
  probes: 2,
  support: `
    function fillBackwards(length) {
      const array = [];
      for (let at = length - 1; at >= 0; at--) array[at] = at;
      return array;
    }
    function fillEvery(stride, length) {
      const array = new Array(length);
      for (let at = 0; at < length; at += stride) array[at] = at + 0.5;
      return array;
    }
    function fillScattered(array, length, stride) {
      for (let turn = 1; turn < length; turn++) array[(turn * stride) % length] = { turn };
      return array;
    }
    function sumRange(array, start, end) {
      let total = 0;
      for (let at = start; at < end; at++) total += (array[at] === undefined) + 2 * (at in array);
      return total;
    }`,
};

/** @type {import("../grammar/rule.js").Grammar} */
export const sparse = {
  sparseProbe: oneOf({
    text: `let a = #{sparseStart};
      const results = [];
      #{sparseStep}
      #{sparseStep}
      #{sparseStep}
      #{sparseStep}
      #{sparseStep}
      return [results, a];`,
    disturbances: [
      "replace(#{arrayAncestor}, #{farSlot}, 77);",
      "watch(#{arrayAncestor}, #{farSlot});",
      "Object.setPrototypeOf(Array.prototype, { 4: 44, 9: 99 });",
      "Array.prototype.length = 0;",
      "gc();",
    ],
  }),
  farSlot: words("2 3 4 5 8 12 13"),
  sparseStart: oneOf(
    "[]",
    "[1, 2, 3, 4]",
    "[1, , 3, , , 6]",
    "new Array(#{sparseLength})",
    { text: "fillBackwards(#{sparseLength})", weight: 2 },
    "fillEvery(2, #{sparseLength})",
    "fillScattered(new Array(#{sparseLength}), #{sparseLength}, 5)",
    "fillScattered([], #{sparseLength}, 7)",
    "count(#{sparseLength})",
    "Object.assign([], { 5: 1, 2: 2, name: 3 })",
  ),
  sparseLength: words("0 1 3 4 8 12 12 20 (round%13) (3+phase*3)"),
  sparseIndex: words("0 1 2 3 5 8 12 40 100 a.length (a.length-1) (a.length+1) (round%9)"),
  sparseValue: words('7 round 0.5 "text" undefined null'),
  sparseStep: oneOf(
    { text: "#{sparseChange};", weight: 5, staple: true },
    { text: "results.push(#{sparseQuery});", weight: 2, staple: true },
    { text: "if (phase >= #{laterPhase}) #{sparseChange};", weight: 2, staple: true },
    "if (phase === #{laterPhase}) #{arrayRestriction};",
    "for (let turn = 0; turn < #{sparseLength}; turn++) #{sparseChange};",
  ),
  sparseChange: oneOf(
    { text: "a[#{sparseIndex}] = #{sparseValue}", weight: 3, staple: true },
    { text: "a.length = #{sparseLength}", weight: 2, staple: true },
    "delete a[#{sparseIndex}]",
    "a.length += 2",
    "fillScattered(a, #{sparseLength}, 5)",
    "for (let at = a.length - 1; at >= 0; at--) a[at] ??= at",
    "for (const key in a) delete a[+key + 1]",
    "a.name = #{sparseValue}",
    "a[#{sparseIndex}] ??= 1",
    "a[#{sparseIndex}]++",
    "a.push(#{sparseValue})",
    "a.push(1, 2, 3)",
    "a.unshift(#{sparseValue})",
    "a.unshift(1, 2)",
    "step += a.pop()",
    "step += a.shift()",
    "a.push(a.shift())",
    "a.splice(#{sparseIndex}, #{slot})",
    "a.splice(#{sparseIndex}, 1, 8, 9)",
    "a.reverse()",
    "a.sort()",
    "a.sort((x, y) => y - x)",
    "a.fill(#{sparseValue}, #{slot}, #{farSlot})",
    "a.copyWithin(#{slot}, #{slot})",
    "a = a.slice(#{slot})",
    "a = a.concat([, 1], 2)",
    "a = a.map((item) => item)",
    "a = a.filter((item) => item !== 3)",
    "a = a.flat()",
    "a = [...a]",
    "a = a.toReversed()",
    "(a[#{hugeIndex}] = 1), (step += a.length), (a.length = #{sparseLength})",
  ),
  hugeIndex: words("150 400 5000 2147483647 2147483648 4294967294 4294967295"),
  arrayRestriction: oneOf(
    "Object.#{lock}(a)",
    'Object.defineProperty(a, "length", { writable: false })',
    "Object.defineProperty(a, #{slot}, { value: 5, configurable: false })",
    "Object.defineProperty(a, #{slot}, { value: 5, writable: false, configurable: true })",
    "watch(a, #{slot})",
    "Object.setPrototypeOf(a, [9, 8, 7, 6, 5])",
  ),
  sparseQuery: oneOf(
    "step",
    "a.length",
    "a[#{sparseIndex}]",
    { text: "sumRange(a, 0, #{farSlot})", weight: 2 },
    "sumRange(a, -1, a.length + 1)",
    "#{sparseIndex} in a",
    "Object.hasOwn(a, #{sparseIndex})",
    "a.indexOf(#{sparseValue})",
    "a.lastIndexOf(#{sparseValue})",
    "a.includes(#{sparseValue})",
    "a.findIndex((item) => item === undefined)",
    "a.reduce((visits) => visits + 1, 0)",
    "a.join()",
    "Object.keys(a).join()",
    "JSON.stringify(a)",
    "Math.max(...a)",
    '(() => { let keys = ""; for (const key in a) keys += key; return keys; })()',
    "(() => { for (const item of a) step += item === undefined; return step; })()",
  ),
};
