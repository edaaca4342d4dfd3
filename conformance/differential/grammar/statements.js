// Statements without a block of their own: declarations, stores, jumps and observations.

import { patchesOf, plain } from "./rule.js";

/** @typedef {import("./rule.js").Rule} Rule */

export const ITERATION_PATCHES = [
  `preserve(Array.prototype, Symbol.iterator);
   Array.prototype[Symbol.iterator] = Array.prototype.keys;`,
  `const @iterators = Object.getPrototypeOf([].values());
   const @next = preserve(@iterators, "next");
   @iterators.next = function @countingNext() {
     calls++;
     return Reflect.apply(@next, this, []);
   };`,
  `const @iterators = Object.getPrototypeOf([].values());
   preserve(@iterators, "return");
   @iterators.return = () => ({ value: calls++ });`,
];

/** @type {Rule[]} */
const declarations = [
  { text: "const @v = #{int stored};", binds: "int=@v", weight: 3, staple: true },
  { text: "#{mutable} @v = #{int stored};", binds: "let:int=@v", weight: 2 },
  { text: "#{mutable} @v = #{word numeric};", binds: "numeric:word=@v" },
  { text: "#{mutable} @v = #{number numeric};", binds: "numeric:number=@v" },
  { text: "const @v = #{string stored};", binds: "string=@v" },
  { text: "const @v = #{newObject};", binds: "object=@v", weight: 3 },
  { text: "const @v = #{crowd}[#{index}];", binds: "object=@v" },
  { text: "const @v = #{condition} ? #{newObject} : #{variable object};", binds: "object=@v" },
  {
    text: "const @v = [#{int stored}, #{int stored}, 3, 4, #{intLeaf stored}, 6, 7, 8];",
    binds: "array=@v",
    cost: 15,
  },
  {
    text: "const @v = { a: #{int stored}, inner: { b: #{number stored} } };",
    binds: "let:int=@v.a let:number=@v.inner.b",
    weight: 3,
    cost: 30,
  },
  {
    text: "const @v = { a: #{int stored}, self: null };\n@v.self = @v;",
    binds: "let:int=@v.a let:int=@v.self.a",
    cost: 20,
  },
  {
    text: "const @v = [#{int stored}, #{number stored}];",
    binds: "let:int=@v[0] let:number=@v[1]",
    cost: 15,
  },
  {
    text: "const { x: @x, w: @w, missing: @m = #{int stored} } = #{variable object};",
    binds: "int=@x number=@w int=@m",
    cost: 5,
  },
  {
    text: "const [@first, , @third = #{smallInt}, ...@rest] = #{variable array};",
    binds: "int=@first int=@third int=@rest.length",
    cost: 60,
    disturbances: ITERATION_PATCHES,
  },
  {
    text: "let [@p, @q] = [#{int stored}, #{int stored}];\n[@p, @q] = [@q, @p];",
    binds: "let:int=@p let:int=@q",
    cost: 80,
    disturbances: ITERATION_PATCHES,
  },
  {
    text: "const @v = { x: 1, ...#{variable object}, [#{fieldKey}]: #{int stored} };",
    binds: "let:int=@v.x",
    cost: 50,
  },
];

/** @type {Rule[]} */
const stores = [
  { text: "#{assignment int};", weight: 5, staple: true },
  { text: "#{assignment word};", weight: 4, staple: true },
  { text: "#{assignment number};", weight: 3 },
  { text: "#{target int} += #{int numeric};", weight: 4, staple: true },
  { text: "#{target word id=1} = (#{target word id=1} * 31 + #{int}) | 0;", weight: 3 },
  { text: "#{variable object}.#{intField} = #{int stored};", weight: 4 },
  { text: "#{variable array}[#{index}] = #{int stored};", weight: 4 },
  { text: "#{variable typed}[#{looseIndex}] = #{element};", weight: 4 },
  ...plain([
    "#{target int}++;",
    "#{target int} -= #{int};",
    "#{target int} ||= #{int numeric};",
    "#{target word} #{bitwise}= #{word};",
    "#{target word} #{signedShift}= #{shift};",
    "#{target number} += #{number numeric};",
    "#{target number} *= #{fraction};",
    "#{target number}--;",
    "#{variable object}.#{intField}++;",
    "#{variable object}.w += #{fraction};",
    "#{variable object}.total = #{int};",
    "#{variable object}.extra = #{int stored};",
    "#{variable object}[#{fieldKey}] = #{int stored};",
    "#{variable array}[#{index}] += #{int numeric};",
    "#{variable array}[#{index}]--;",
    "#{floatArray}[#{index}] = #{number stored};",
    "#{variable typed}[#{index}] += #{number};",
  ]),
  ...plain(
    [
      "#{target string} = #{string}.slice(-30);",
      "if (#{target string id=1}.length < 600) #{target string id=1} += #{piece};",
      "#{bigintGlobal} = BigInt.asIntN(64, #{bigint});",
      "#{bigintArray}[#{index}] = #{bigint};",
      "#{map}.set(#{index}, #{int stored});",
      "#{map}.delete(#{index});",
      // The newcomer's own `scale` might call into the crowd, and so recurse without end.
      "#{crowd}[#{index}] = Object.assign(#{newObject}, { scale: Math.abs });",
    ],
    { cost: 10 },
  ),
  {
    text: `const @list = #{variable array};
      if (@list.length < 12) @list.push(#{int stored});
      else #{target int} = @list.pop() | 0;`,
    cost: 10,
    weight: 2,
    disturbances: [...patchesOf("Array.prototype", "push"), ...patchesOf("Array.prototype", "pop")],
  },
  {
    text: `const @list = #{variable array};
      if (@list.length < 12) @list[@list.length] = #{int stored};
      else @list.length = 8;`,
    cost: 8,
  },
];

/** @type {Rule[]} */
const surprises = [
  { text: "if (#{rare}) break;", needs: ["loop"] },
  { text: "if (#{condition}) continue;", needs: ["loop"] },
  { text: "if (#{rare}) break #{label};", needs: ["label"], weight: 3 },
  { text: "if (#{condition}) continue #{label};", needs: ["label"], weight: 3 },
  { text: "if (#{rare}) return #{int stored};", needs: ["function"] },
  { text: "if (phase === #{laterPhase}) #{target int} = #{edgeInt};", weight: 2 },
  { text: "if (phase === #{laterPhase}) #{target number} = #{edgeNumber};" },
  { text: "if (phase === #{laterPhase}) #{target int loose} = #{odd};" },
  ...plain(["#{target int} = (yield #{int}) | 0;", "#{target int} -= yield #{int};"], {
    needs: ["generator"],
    weight: 12,
    cost: 30,
    staple: true,
  }),
  ...plain(["#{target int} = (await #{int}) & 7;", "#{target int} -= await #{int};"], {
    needs: ["async"],
    weight: 10,
    cost: 80,
    staple: true,
  }),
];

/** @type {Rule[]} */
const observations = [
  { text: "note(#{any});", needs: ["noisy"], weight: 12, cost: 25, staple: true },
  { text: "if (phase === #{laterPhase}) note(#{variable object});", weight: 2, cost: 20 },
  { text: "#{tick};", cost: 12 },
];

/** @type {import("./rule.js").Grammar} */
export const statements = {
  simpleStatement: { rules: [...declarations, ...stores, ...surprises, ...observations] },
  element: {
    rules: plain(["#{int}", "#{word}", "#{unsigned}", "#{number}", "(#{int} / 2)", "#{condition}"]),
  },
};
