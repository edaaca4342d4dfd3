// Probes of how long objects live. Each holds an object in some way, drops the other references,
// and asks weak references what is alive: after an exit from optimized code, or while suspended.
//
// The answers go on lines of their own, which are compared by a rule of their own: what is alive in
// the reference must be alive in reheat. Nothing else that the program prints depends on them.

import { oneOf, words } from "../grammar/rule.js";

export const ALIVE_PREFIX = "alive: ";

/** @type {import("../generator/probes.js").ProbeFamily} */
export const LIFETIMES = {
  kind: "lifetimeProbe",
  probes: 1,
  // A collection comes first, since the time at which a cycle dies may differ.
  support: `
    var references = [];
    var looksLeft = 0;
    var phaseLookedAt = 0;
    var suspended = null;
    function tracked(object) {
      references.push(new WeakRef(object));
      return object;
    }
    function fresh(object) {
      return phase > 0 && references.length < 100 ? tracked(object) : object;
    }
    function look() {
      if (phase === 0) return 0;
      if (phaseLookedAt < phase) (phaseLookedAt = phase), (looksLeft = 6);
      if (looksLeft-- <= 0) return 1;
      gc();
      print("${ALIVE_PREFIX}" + references.map((weak) => (weak.deref() ? 1 : 0)).join(""));
      return 1;
    }
    var releases = [];
    function releaseAll() {
      if (phase > 0) releases.forEach((release) => release());
    }
    function ignore(first, second) {
      return second;
    }
    function Holder(item) {
      this.item = item;
    }`,
};

/**
 * A long-lived owner of an object. Nothing assigns it before its phase, so a JIT may fold it.
 * @param {string} declares
 * @param {string} read
 * @param {string} release
 */
function owner(declares, read, release) {
  return {
    text: read,
    declares: `${declares}
      function @release() {
        if (phase === #{releasePhase}) ${release};
      }
      releases.push(@release);`,
  };
}

/** @type {import("../grammar/rule.js").Grammar} */
export const lifetimes = {
  lifetimeProbe: oneOf({
    text: "#{holding}\n#{holding}\nreturn step;",
    disturbances: ["gc();", "swap([]);\nswap();", "suspended = null;"],
  }),
  releasePhase: words("1 1 1 2 3"),
  thing: oneOf("{ size: 1 }", "[1, 2]", "() => 1", "new Holder(1)", "new Map()"),
  owned: {
    pool: 3,
    rules: [
      owner("#{mutable} @owner = tracked(#{thing});", "@owner", "@owner = null"),
      owner("globalThis.@owner = tracked(#{thing});", "@owner", "@owner = null"),
      owner("const @owner = { item: tracked(#{thing}) };", "@owner.item", "@owner.item = 0"),
      owner("const @owner = { item: tracked(#{thing}) };", "@owner.item", "delete @owner.item"),
      owner("const @owner = [tracked(#{thing})];", "@owner[0]", "@owner.pop()"),
      owner("const @owner = new Map([[1, tracked(#{thing})]]);", "@owner.get(1)", "@owner.clear()"),
    ],
  },
  held: oneOf(
    { text: "#{owned}", weight: 3, staple: true },
    { text: "fresh(#{thing})", staple: true },
  ),
  // Drops what the long-lived owners hold, and looks.
  moment: oneOf(
    { text: "(releaseAll(), look())", weight: 3, staple: true },
    "(releaseAll(), ticker.now, look())",
    "[1].map(() => (releaseAll(), look()))[0]",
    "({ get value() { return releaseAll(), look(); } }).value",
    "(releaseAll(), step + (phase ? 0.5 : 1), look())",
  ),
  heldInside: { leaf: "lookAround", rules: [{ text: "#{holding}" }] },
  lookAround: oneOf("step += #{moment};"),
  keyword: words("const let var"),
  holding: oneOf(
    { text: "#{keyword} @keep = #{held};\n#{heldInside}", weight: 3, staple: true },
    "let @keep = #{held};\n#{heldInside}\n@keep = null;\nlook();",
    "{\nconst @keep = #{held};\n}\n#{heldInside}",
    "const @keep = { inner: [#{held}] };\n#{heldInside}",
    "const @keep = new Holder(#{held});\n#{heldInside}",
    "const { item: @keep } = { item: #{held} };\n#{heldInside}",
    "const @keep = ((captured) => () => captured)(#{held});\n#{heldInside}",
    "const @keep = ignore.bind(#{held}, #{held});\n#{heldInside}",
    "const @key = {};\nconst @keep = new WeakMap([[@key, #{held}]]);\n#{heldInside}",
    "const @keep = [#{held}].values();\n#{heldInside}",
    "step += ignore(#{held}, #{moment});",
    "step += [#{held}, #{moment}][1];",
    "((unused) => {\n#{heldInside}\n})(#{held});",
    "((unused) => {\nunused = 0;\n#{heldInside}\n})(#{held});",
    "(() => {\n#{heldInside}\n})(#{held}, #{held});",
    "((...rest) => {\n#{heldInside}\n})(#{held});",
    "(function () {\n#{heldInside}\n}).call(#{held});",
    "(function () {\n#{heldInside}\n}).apply(null, [#{held}]);",
    "[#{held}, #{held}].#{visit}(() => {\n#{heldInside}\n});",
    "for (const @item of [#{held}, #{held}]) {\n#{heldInside}\n}",
    "for (const @item of new Set([#{held}])) {\n#{heldInside}\n}",
    "for (const @key in { first: #{held} }) {\n#{heldInside}\n}",
    "try {\nthrow #{held};\n} catch (@thrown) {\n#{heldInside}\n}",
    "(() => {\ntry {\nreturn #{held};\n} finally {\n#{heldInside}\n}\n})();",
    "switch (#{held}) {\ndefault:\n#{heldInside}\n}",
    {
      text: `suspended = (function* (given) {
          #{suspension}
        })(#{held});
        suspended.next();
        #{heldInside}
        suspended.#{resumption}(#{held});
        look();`,
      weight: 3,
    },
    {
      text: `(async (given) => {
          #{awaiting}
        })(#{held});
        #{heldInside}`,
      weight: 2,
    },
    "const @keep = Promise.resolve(#{held});\n#{heldInside}",
  ),
  visit: words("forEach map filter some find reduce sort"),
  resumption: words("next next return"),
  suspension: oneOf(
    "const unused = #{held};\nyield 1;\nyield #{moment};",
    "ignore(#{held}, yield 1);\nyield 2;",
    "for (const item of [#{held}, 2]) yield #{moment};",
    "yield* [#{held}, #{held}];",
    "yield #{held};\nyield #{moment};",
    "try {\nyield 1;\n} finally {\nyield #{moment};\n}",
  ),
  awaiting: oneOf(
    "const unused = #{held};\nawait (suspended = new Promise(() => {}));",
    "ignore(#{held}, await (suspended = new Promise(() => {})));",
    "const unused = #{held};\nawait null;\nif (round === 47) (looksLeft = 1), look();",
  ),
};
