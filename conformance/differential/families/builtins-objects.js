// The subjects and uses of four topics of builtins.js: plain objects, instances with private
// members, instances that use `super`, and functions.

import { oneOf, subjects, words } from "../grammar/rule.js";

const RECORD_CHANGES = [
  "Object.#{lock}(@kept);",
  "delete @kept.#{recordKey};",
  "@kept.#{recordKey} = #{odd};",
  'watch(@kept, "#{recordKey}");',
  'Object.defineProperty(@kept, "a", { enumerable: false });',
  "Object.setPrototypeOf(@kept, { inherited: 1, a: 9 });",
];

/** @type {import("../grammar/rule.js").Grammar} */
export const objectBuiltins = {
  recordKey: words("a a b c added"),
  recordSubject: subjects("usualRecord", "otherRecord", RECORD_CHANGES),
  usualRecord: oneOf(
    "{ a: 1, b: 2.5, c: 3 }",
    '{ c: "text", a: calls & 7 }',
    "{ a: 1, b: { a: 2 }, c: [3] }",
    "{ ['only' + (calls++ % 9)]: 0, a: 1, b: 2 }",
  ),
  otherRecord: oneOf(
    "{}",
    "{ b: 1, 2: 2, a: 3, 0: 4 }",
    "{ a: 1, [Symbol.iterator]: null, b: undefined }",
    '{ get a() { return log("get a", 1); }, set b(value) { log("set b", value); }, c: 3 }',
    "{ get a() { delete this.b; this.added = 4; return 1; }, b: 2, c: 3 }",
    'Object.defineProperty({ b: 2, c: 3 }, "a", { value: 1 })',
    "Object.#{lock}({ a: 1, b: 2 })",
    "{ __proto__: { a: 1, c: 2 }, b: 3, c: 4 }",
    "{ __proto__: null, a: 1 }",
    "{ __proto__: spy({ c: 1 }), a: 1 }",
    '{ ["__proto__"]: { a: 5 }, b: 1 }',
    'Object.fromEntries(count(40).map((at) => ["abc"[at] ?? "k" + at, at]))',
    "((made) => (delete made.b, (made.b = 4), made))({ a: 1, b: 2, c: 3 })",
    "spy({ a: 1, b: 2 })",
    "Object.assign([1, , 3], { a: 1 })",
    "new Uint8Array(2)",
    '"ab"',
    "#{nothing}",
  ),
  recordChange: oneOf(
    "delete it.#{recordKey}",
    "(it.#{recordKey} = 9)",
    "(delete it.b, (it.b = 8))",
    "Object.#{lock}(it)",
    'Object.defineProperty(it, "c", { enumerable: false })',
    "Object.setPrototypeOf(it, { b: 7, inherited: 1 })",
  ),
  recordUse: oneOf(
    "({ ...it })",
    "({ b: 0, ...it, added: round })",
    "({ ...it, ...#{recordSubject} })",
    "((copy) => ((copy.a = 0), delete copy.b, copy))({ ...it })",
    "(({ a, ...rest }) => [a, rest])(it)",
    '(({ ["abc"[round % 3]]: one, missing = meddle(), ...rest }) => [one, rest])(it)',
    "Object.assign({}, it)",
    "Object.assign(it, { b: round, added: 1 })",
    "Object.assign(#{recordSubject}, it, null)",
    "Object.assign({ set a(value) { meddle(); } }, it)",
    "Object.#{listing}(it)",
    "Object.fromEntries(Object.entries(it))",
    "Reflect.ownKeys(it)",
    "Object.#{lock}(it)",
    "[Object.isFrozen(it), Object.isSealed(it)]",
    "Object.create(it, { b: { value: 1 } })",
    'Object.defineProperty(it, "#{recordKey}", { value: round, enumerable: true })',
    'Object.getOwnPropertyDescriptor(it, "#{recordKey}")',
    '[Object.hasOwn(it, "#{recordKey}"), it.hasOwnProperty("a"), "#{recordKey}" in it]',
    "[Array.isArray(it), Object.is(it, #{odd}), Object.getPrototypeOf(it) === Object.prototype]",
    "[Object.hasOwn(it, #{position}), Reflect.getPrototypeOf(it) === null]",
    "((made) => [made.a.name, made.added.name, made])({ ...it, a() {}, added: () => 1 })",
    '["a", "b", "c", "added", 0].map((key) => it[key])',
    "[it.a, it.b, it.added]",
    '(it["abc"[round % 3]] = round)',
    { text: "(() => { for (const key in it) log(key, it[key]); })()", weight: 2 },
    { text: "(() => { for (const key in it) log(key, meddle()); })()", weight: 2 },
    {
      text: "(() => { for (const key in it) log(it[key], meddle(), it[key], key in it, Object.hasOwn(it, key)); })()",
      weight: 2,
    },
    "new Proxy(it, { get: (target, key) => log(key, target[key]) }).#{recordKey}",
    "new Proxy(it, { get: () => 6 }).a",
    "(new Proxy(it, { set: () => round & 1 }).a = 6)",
    '"a" in new Proxy(it, { has: () => !meddle() })',
    "({ ...new Proxy(it, {}) })",
  ),
  listing: words("keys values entries entries getOwnPropertyNames"),

  instanceSubject: subjects("usualInstance", "otherInstance", RECORD_CHANGES),
  Secretive: {
    pool: 1,
    rules: [
      {
        text: "@Secretive",
        declares: `let @stamped = null;
          const @define = () => class extends (function Base() { return @stamped ?? this; }) {
            #count = 1;
            a = this.#count + 1;
            static #made = 0;
            #double() { return this.#count * 2; }
            get #half() { return this.#count / 2; }
            set #half(value) { this.#count = value * 2; }
            static has(object) { return [#count in object, #double in object]; }
            static read(object) { return [object.#count, object.#double(), object?.#half]; }
            static bump(object) { return [object.#count++, (object.#half ??= 1), this.#made++]; }
            static write(object, value) { return ([object.#half] = [value]); }
          };
          let @Secretive = @define();`,
        disturbances: [
          "@Secretive = @define();",
          "@stamped = #{otherRecord};",
          "@stamped = {};",
          "replace(@Secretive, Symbol.hasInstance, (value) => log('hasInstance', value));",
          'watch(@Secretive.prototype, "a");',
          "Object.setPrototypeOf(@Secretive.prototype, spy({}));",
          "Object.setPrototypeOf(@Secretive, function Other() { this.b = 1; });",
        ],
      },
    ],
  },
  usualInstance: oneOf("new #{Secretive}()"),
  otherInstance: oneOf(
    "new (class extends #{Secretive} { #count = 5; b = this.#count; })()",
    "Object.#{lock}(new #{Secretive}())",
    "Object.create(new #{Secretive}())",
    "spy(new #{Secretive}())",
    "Reflect.construct(#{Secretive}, [], Array)",
    "Object.assign(new #{Secretive}(), #{usualRecord})",
    "#{otherRecord}",
  ),
  instanceChange: oneOf("#{recordChange}"),
  instanceUse: oneOf(
    "#{Secretive}.has(it)",
    { text: "#{Secretive}.read(it)", staple: true },
    "#{Secretive}.bump(it)",
    "#{Secretive}.write(it, #{position})",
    "#{Secretive}.bump.call(class extends #{Secretive} {}, it)",
    "[it instanceof #{Secretive}, it instanceof Object, it instanceof Array]",
    "it instanceof #{Secretive}.bind(null)",
    "({ ...it })",
  ),

  heirSubject: subjects("usualHeir", "otherHeir", RECORD_CHANGES),
  Heir: {
    pool: 1,
    rules: [
      {
        text: "@Heir",
        declares: `class @Root {
            constructor(a, b) { this.a = a; this.b = b ?? arguments.length; }
            sum(more) { return this.a + more; }
            get both() { return [this.a, this.b]; }
            static make(a) { return new this(a); }
          }
          class @Parent extends @Root {}
          class @Heir extends @Parent {
            c = super.sum?.(1);
            sum(more) { return super.sum(more) + 1; }
            get both() { return [super.both, super.added]; }
            put(value) { return [(super.added = value), super.added, this.added]; }
            static make(a) { return super.make(a); }
          }`,
        disturbances: [
          'wrap(@Root.prototype, "sum");',
          "@Parent.prototype.sum = (more) => more;",
          'watch(@Parent.prototype, "both");',
          'watch(@Root.prototype, "added");',
          "@Root.prototype.added = #{odd};",
          "delete @Root.prototype.both;",
          'wrap(@Root, "make");',
          "Object.setPrototypeOf(@Heir.prototype, #{otherParent});",
          "Object.setPrototypeOf(@Parent.prototype, spy(@Root.prototype));",
          "Object.setPrototypeOf(@Parent, #{otherFunction});",
          "Object.setPrototypeOf(@Heir, @Root);",
        ],
      },
    ],
  },
  otherParent: oneOf("null", "{ sum: Math.abs, both: 1 }", "Map.prototype", "spy({})"),
  usualHeir: oneOf("new #{Heir}(calls & 7, 2)", "#{Heir}.make(calls & 7)"),
  otherHeir: oneOf(
    "new #{Heir}()",
    "new #{Heir}(#{odd}, 1, 2)",
    "new (class extends #{Heir} {})(0.5)",
    "Object.#{lock}(new #{Heir}(1))",
    "Object.create(new #{Heir}(1))",
    "spy(new #{Heir}(1))",
    "#{otherRecord}",
  ),
  heirChange: oneOf("#{recordChange}"),
  heirUse: oneOf(
    { text: "it.sum(#{position})", staple: true },
    { text: "it.both", staple: true },
    "it.put(round)",
    "#{Heir}.prototype.sum.call(it, round)",
    "new #{Heir}(#{position}, it).sum(round)",
    "Reflect.construct(#{Heir}, [round], List).length",
  ),

  functionSubject: subjects("usualFunction", "otherFunction", [
    'Object.defineProperty(@kept, "length", { value: #{odd} });',
    'watch(@kept, "name");',
    "Object.setPrototypeOf(@kept, Object.create(Function.prototype));",
  ]),
  usualFunction: oneOf(
    "function sloppy(a, b) { return [this, a, b, arguments.length]; }",
    'function strict(a) { "use strict"; return [this, new.target, ...arguments]; }',
    "(a, b = 2, ...rest) => [a, b, rest]",
    "function mapped(a, b) { a = b; return arguments; }",
  ),
  otherFunction: oneOf(
    "Math.max",
    "Array",
    "String.prototype.concat",
    "Array.prototype.concat",
    "class Made { constructor(...given) { this.given = given; } }",
    "(#{usualFunction}).bind(1, 2)",
    "spy(#{usualFunction})",
    'function fails() { throw new TypeError("fails"); }',
    "function* produce(a) {}",
    "{ call: () => 1, apply: () => 2, bind: () => Math.abs }",
  ),
  functionChange: oneOf("delete it.name", "(it.prototype = null)"),
  thisValue: words('null undefined 1 "text" ({a:1})'),
  functionUse: oneOf(
    "it(...#{arraySubject})",
    "it(round, ...#{arraySubject}, ...[meddle()])",
    "new it(...#{arraySubject})",
    "it.call(#{thisValue}, round, 2, 3)",
    "it.call(...#{arraySubject})",
    "it.apply(#{thisValue}, #{arraySubject})",
    "Reflect.apply(it, #{thisValue}, #{arraySubject})",
    "Reflect.construct(it, [round], List)",
    "((...rest) => it(...rest))(round, 0.5)",
    "((...rest) => ((rest[1] = 5), rest.pop(), it(...rest)))(round, 1, 2)",
    "(function () { return it.apply(this, arguments); })(round, 1, 2)",
    { text: "it.bind(#{thisValue}, round)(2)", weight: 2 },
    "it.bind(#{thisValue}).bind(2, 3)(4)",
    "new (it.bind(null, round))(2)",
    "((bound) => [bound.name, bound.length, ownKeys(bound)])(it.bind(null, 1))",
    "[1, 2].map(it, #{thisValue})",
    "[1, 2].map(it.bind(null, round))",
    "Function.prototype.call.bind(it)(#{thisValue}, round)",
    "((error) => [ownKeys(error), error.cause, `${error}`])(new Error(round, { cause: it }))",
  ),
};
