// Probes of the everyday builtins, on subjects that turn strange and under patches that a fast
// path would skip. The subjects and their uses are in the builtins-*.js files, by topic.
//
// A use may call `meddle()`, which changes the subject once, in the middle of the builtin's work.

import { oneOf, words } from "../grammar/rule.js";

/** Keys that builtins look up without the program naming them. */
const IMPLICIT_KEYS = [
  ...["next", "return", "constructor", "toJSON", "toString", "valueOf", "set", "add", "join"].map(
    (name) => `"${name}"`,
  ),
  "Symbol.iterator",
  "Symbol.species",
];

/** @type {import("../generator/probes.js").ProbeFamily} */
export const BUILTINS = {
  kind: "builtinProbe",
  probes: 3,
  support: `
    var TypedArray = getPrototypeOf(Int8Array);
    var holders = [JSON, Math, Reflect, Object, Array, Number, String, BigInt, Map, TypedArray];
    for (var type of [Array, String, Number, BigInt, Function, Map, Set, WeakMap, DataView, TypedArray]) {
      holders.push(type.prototype);
    }
    for (var iterable of [[], "", new Map(), new Set()]) {
      holders.push(getPrototypeOf(iterable[Symbol.iterator]()));
    }
    function patchAll(key, patch) {
      for (var at = 0; at < holders.length; at++) {
        if (getOwnPropertyDescriptor(holders[at], key)?.writable) patch(holders[at], key, () => 3);
      }
    }
    class List extends Array {
      constructor(...items) {
        super(...items);
        log("List", items.length);
      }
    }
    function attempt(use) {
      try {
        return use();
      } catch (error) {
        return error;
      }
    }`,
  disturbanceFor(code, random) {
    const named = [...code.matchAll(/\.(\w+)\(/g)].map(([, name]) => `"${name}"`);
    const key = random.pick(named.length > 0 && random.chance(0.6) ? named : IMPLICIT_KEYS);
    return `patchAll(${key}, ${random.pick(["wrap", "wrap", "watch", "replace"])});`;
  },
};

/**
 * A probe that gives a subject `it` to two uses, and returns it with their results.
 * @param {string} name the topic's kinds are NAMESubject and NAMEUse
 * @param {number} weight
 * @param {string[]} disturbances
 */
function topic(name, weight, disturbances) {
  return {
    text: `const it = #{${name}Subject};
      const meddle = () => (#{meddlingTime} ? #{${name}Change} : 0, 1);
      const first = #{${name}Use};
      const second = attempt(() => #{${name}Use});
      return [first, second, it];`,
    weight,
    disturbances,
  };
}

const ELEMENT_PATCHES = [
  "replace(#{arrayAncestor}, #{slot}, 77);",
  "watch(#{arrayAncestor}, #{slot});",
];

/** @type {import("../grammar/rule.js").Grammar} */
export const builtins = {
  builtinProbe: oneOf(
    topic("record", 3, [
      'watch(Object.prototype, "#{recordKey}");',
      'replace(Object.prototype, "#{recordKey}", 5);',
      'preserve(Object.prototype, "inherited");\nObject.prototype.inherited = 1;',
    ]),
    topic("instance", 1.5, ['watch(Object.prototype, "#{recordKey}");']),
    topic("heir", 1.5, ['watch(Object.prototype, "#{recordKey}");']),
    topic("function", 1.5, [...ELEMENT_PATCHES, 'wrap(getPrototypeOf([].values()), "next");']),
    topic("array", 4, [
      ...ELEMENT_PATCHES,
      "replace(Array, Symbol.species, #{species});",
      'watch(Array.prototype, "constructor");',
      "watch(#{arrayAncestor}, Symbol.isConcatSpreadable);",
      "replace(Array.prototype, Symbol.isConcatSpreadable, false);",
      "Object.setPrototypeOf(Array.prototype, spy({}));",
    ]),
    topic("map", 1.5, ['watch(Map.prototype, "size");', "gc();"]),
    topic("set", 1, ['replace(getPrototypeOf(new Set().keys()), "return", () => log("return"));']),
    topic("typed", 1.5, [
      "replace(TypedArray, Symbol.species, Int16Array);",
      'replace(TypedArray.prototype, "length", 2);',
    ]),
    topic("dataView", 1, ['replace(DataView.prototype, "byteLength", 2);']),
    topic("text", 3, [
      "watch(#{textAncestor}, Symbol.#{textProtocol});",
      "watch(#{textAncestor}, #{farSlot});",
    ]),
    topic("json", 2, [
      'replace(#{jsonAncestor}.prototype, "toJSON", (key) => log("toJSON", key));',
      'watch(Object.prototype, "#{recordKey}");',
      ...ELEMENT_PATCHES,
    ]),
    topic("numeric", 1.5, ['wrap(Number.prototype, "toString");']),
    topic("big", 1, ['wrap(BigInt.prototype, "toString");']),
  ),
  species: words("List List undefined Object"),
  textAncestor: words("String.prototype Object.prototype"),
  textProtocol: words("split replace match toPrimitive"),
  jsonAncestor: words("Object Array String Number BigInt"),
  meddlingTime: oneOf("++step === 2", "phase > 0 && ++step === 1", "phase > 2 && ++step === 3"),
  // An argument that says where, or how many. It is small, or is clamped by all that take it.
  position: oneOf(
    { text: "#{slot}", weight: 4, staple: true },
    { text: "round & 3", weight: 2, staple: true },
    "-1",
    "-3",
    "100",
    "(phase < #{laterPhase} ? 1 : #{strangePosition})",
    "#{strangePosition}",
  ),
  strangePosition: oneOf(
    ...words('undefined null NaN 1.5 (-0) "2" Infinity (-Infinity) 4294967297').rules,
    { text: '{ valueOf: () => log("valueOf", meddle()) }', weight: 4, staple: true },
  ),
};
