// Objects and what makes them. However it is made, an object has the ints `x` and `y`, the
// number `w`, an inherited int `base`, an accessor `total` and a method `scale(int)`, so any
// of them can turn up at any site.

import { plain } from "./rule.js";

/** @param {string} strictness "strict" inside a class */
function members(strictness) {
  return {
    scale: `scale(@k) {
      return this.x + #{int numeric function ${strictness} int=@k int=this.y};
    }`,
    getTotal: `get total() {
      return this.y + #{int numeric function ${strictness} int=this.x};
    }`,
    setTotal: "set total(@value) { this.x = @value & 255; }",
  };
}

const CLASS_MEMBERS = Object.values(members("strict")).join("\n");
const LITERAL_MEMBERS = Object.values(members("")).join(",\n");
const FIELD_STORES = `this.x = x;
  this.y = y;
  this.w = w;`;

/** @param {string} prototype */
function prototypeDisturbances(prototype) {
  return [
    `${prototype}.base = #{odd};`,
    `${prototype}.missing = #{edgeNumber};`,
    `${prototype}.scale = function @scale(k) { return k - #{edgeNumber}; };`,
    `${prototype}.scale = function @scale(k) { return this.y - k; };`,
    `delete ${prototype}.#{inheritedName};`,
    `Object.defineProperty(${prototype}, "total", { get: () => #{odd} });`,
    `Object.defineProperty(${prototype}, "base", { get() { return this.y; } });`,
    `Object.defineProperty(${prototype}, "#{addedName}", { get: () => 4, set() { calls++; } });`,
    `Object.defineProperty(${prototype}, "#{addedName}", { value: 6 });`,
    `Object.setPrototypeOf(${prototype}, { missing: #{edgeNumber}, base: 9 });`,
    `Object.setPrototypeOf(${prototype}, countingProxy({}));`,
    `preserve(Object.prototype, "missing");
     Object.prototype.missing = #{edgeNumber};`,
  ];
}

const CONSTRUCTOR_DISTURBANCES = [
  ...prototypeDisturbances("@Shape.prototype"),
  "Object.defineProperty(@Shape, Symbol.hasInstance, { value: () => (calls++ & 1) === 0 });",
];

/** @type {import("./rule.js").Rule[]} */
const constructorRules = [
  {
    text: "@Shape",
    declares: `function @Shape(x, y, w) {
        #{directive}
        ${FIELD_STORES}
      }
      @Shape.prototype = {
        base: #{smallInt},
        ${LITERAL_MEMBERS},
      };`,
    weight: 2,
    disturbances: [
      ...CONSTRUCTOR_DISTURBANCES,
      "@Shape.prototype = { __proto__: @Shape.prototype, base: #{edgeNumber} };",
      "@Shape.prototype = #{nothing};",
    ],
  },
  {
    text: "@Shape",
    declares: `class @Shape {
        constructor(x, y, w) {
          ${FIELD_STORES}
        }
        ${CLASS_MEMBERS}
      }
      @Shape.prototype.base = #{smallInt};`,
    weight: 2,
    disturbances: CONSTRUCTOR_DISTURBANCES,
  },
  {
    text: "@Shape",
    declares: `class @Shape {
        static #made = 0;
        static step = #{smallInt};
        #x;
        y = 0;
        constructor(x, y, w) {
          this.#x = x;
          this.y = y;
          this.w = w;
          @Shape.#made++;
        }
        #offset(k) { return #x in this ? k + (@Shape.#made & 3) : -1; }
        get x() { return this.#x; }
        set x(value) { this.#x = value; }
        get base() { return this.#offset(@Shape.step); }
        ${CLASS_MEMBERS}
      }`,
    disturbances: [...CONSTRUCTOR_DISTURBANCES, "@Shape.step = #{odd};"],
  },
  {
    text: "@Shape",
    declares: `class @Shape extends #{constructor} {
        depth = #{smallInt};
        constructor(x, y, w) {
          super(y, x, w);
          this.direct = new.target === @Shape;
        }
        scale(k) { return super.scale(k) - this.depth; }
      }`,
    needs: ["shallow"],
    weight: 2,
    disturbances: [
      ...CONSTRUCTOR_DISTURBANCES,
      "Object.setPrototypeOf(@Shape, function @Other(x) { this.y = this.x = x; });",
      "Object.setPrototypeOf(@Shape, function @Other(x, y, w) { return { w, y, x }; });",
    ],
  },
  {
    text: "@Shape",
    declares: "class @Shape extends #{constructor} {}",
    needs: ["shallow"],
    disturbances: CONSTRUCTOR_DISTURBANCES,
  },
];

const INSTANCE_DISTURBANCES = [
  "@item.#{intField} = #{edgeInt};",
  "@item.#{intField} = #{odd};",
  "@item.w = #{odd};",
  "@item.#{inheritedName} = #{edgeNumber};",
  "@item.scale = (k) => k & 3;",
  "@item.missing = #{odd};",
  "delete @item.#{intField};",
  `delete @item.x;
   @item.x = 3;`,
  `for (let k = 0; k < 20; k++) @item["p" + k] = k;
   delete @item.x;
   for (let k = 0; k < 20; k++) delete @item["p" + k];
   @item.x = 2;`,
  "Object.#{lock}(@item);",
  'Object.defineProperty(@item, "#{intField}", { value: 5, writable: false });',
  'Object.defineProperty(@item, "#{intField}", { enumerable: false });',
  'Object.defineProperty(@item, "#{intField}", { get: tick, set() { calls++; } });',
  "Object.setPrototypeOf(@item, { base: #{edgeNumber}, total: 2, scale: (k) => -k });",
  "Object.setPrototypeOf(@item, null);",
];

const CONSTANT_OBJECT = "#{maker}(#{smallInt}, #{smallInt}, #{fraction})";

/** @type {import("./rule.js").Grammar} */
export const objects = {
  inheritedName: { rules: plain(["base", "total", "scale"], { staple: true }) },
  addedName: { rules: plain(["x", "y", "extra"], { staple: true }) },
  constructor: { pool: 2, hasCode: true, rules: constructorRules },
  factory: {
    pool: 1,
    hasCode: true,
    rules: [
      "return { __proto__: @common, x, y, w };",
      `const made = Object.create(@common);
       made.w = w;
       made.y = y;
       made.x = x;
       return made;`,
    ].map((body) => ({
      text: "@make",
      declares: `const @common = {
          base: #{smallInt},
          ${LITERAL_MEMBERS},
        };
        function @make(x, y, w) {
          ${body}
        }`,
      disturbances: prototypeDisturbances("@common"),
    })),
  },
  maker: {
    rules: [
      { text: "new #{constructor}", weight: 3, staple: true },
      { text: "#{factory}", staple: true },
    ],
  },
  objectGlobal: {
    pool: 2,
    rules: [
      {
        text: "@item",
        declares: `#{binding} @item = ${CONSTANT_OBJECT};`,
        disturbances: INSTANCE_DISTURBANCES,
      },
    ],
  },
  // Eight objects of one to eight shapes, for polymorphic and megamorphic sites.
  crowd: {
    pool: 1,
    rules: [
      {
        text: "@crowd",
        declares: `const @crowd = [];
          for (let k = 0; k < 8; k++) {
            @crowd[k] = k & 1 ? ${CONSTANT_OBJECT} : ${CONSTANT_OBJECT};
            @crowd[k]["tag" + (k & #{shapeMask})] = k;
          }`,
        disturbances: [
          "@crowd[#{slot}] = #{oddObject};",
          "@crowd[#{slot}].x = #{odd};",
          'for (let k = 0; k < 8; k++) @crowd[k]["own" + k] = k;',
        ],
      },
    ],
  },
  shapeMask: { rules: plain(["0", "0", "3", "7"], { staple: true }) },
  // What a kernel gets in place of the object it warmed up on.
  oddObject: {
    rules: plain([
      "({ y: 1, x: 2, w: 0.5, base: 3, total: 4, scale: (k) => k })",
      "({ x: #{odd}, y: #{edgeInt}, w: 1, base: 3, total: 4, scale: Math.abs })",
      "Object.assign([], { x: 1, y: 2, w: 3, base: 4, total: 5, scale: (k) => k })",
      "Object.create(#{objectGlobal})",
      "countingProxy(#{objectGlobal})",
      "#{maker}(#{edgeInt}, #{odd}, #{edgeNumber})",
      `Object.freeze(${CONSTANT_OBJECT})`,
      "#{odd}",
    ]),
  },
};
