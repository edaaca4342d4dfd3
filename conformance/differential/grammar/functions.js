// Small functions for kernels, and one another, to call. A function can only name those that
// were finished before it, so the only recursion is the bounded one written here.

/** @typedef {import("./rule.js").Rule} Rule */

const PARAMETERS = "function let:int=@a int=@b";
const RESULT = `#{int stored ${PARAMETERS}}`;

/** @param {string} callee */
function replacements(callee) {
  return [
    `${callee} = function @other(a, b) { return a - b; };`,
    `${callee} = function @other() { return #{odd}; };`,
    `${callee} = (a) => a ^ tick();`,
    `${callee} = Math.max;`,
    `${callee} = ${callee}.bind(null, #{edgeNumber});`,
    `${callee} = new Proxy(${callee}, {});`,
    `${callee} = #{notCallable};`,
  ];
}

/**
 * @param {string} parameters
 * @param {string} body
 * @param {Omit<Rule, "text">} [extras]
 * @returns {Rule}
 */
function declared(parameters, body, extras = {}) {
  return {
    text: "@helper",
    declares: `function @helper(${parameters}) {
      ${body}
    }`,
    cost: 5,
    disturbances: replacements("@helper"),
    ...extras,
  };
}

/** @type {Rule[]} */
const helperRules = [
  declared("@a, @b", `#{directive}\nreturn ${RESULT};`, { weight: 5, staple: true }),
  declared("@a, @b", `#{directive}\n#{block ${PARAMETERS}}\nreturn ${RESULT};`, { weight: 5 }),
  declared(
    "@a, @b",
    `#{directive}
     if (#{condition ${PARAMETERS}}) return ${RESULT};
     return ${RESULT};`,
    { weight: 2 },
  ),
  declared("@a, @b = #{int stored function int=@a}", `return ${RESULT};`),
  declared("@a, ...@rest", "return @rest.length + #{int stored function int=@a int=@rest[0]};", {
    cost: 20,
  }),
  // Whether the two stores are seen under the other name depends on the function's strictness.
  declared(
    "@a, @b",
    `#{directive}
     @a = ${RESULT};
     arguments[1] = #{smallInt};
     return arguments[0] - @b + arguments.length;`,
    { cost: 40 },
  ),
  declared(
    "",
    `#{directive}
     let sum = 0;
     for (let k = 0; k < arguments.length; k++) sum -= arguments[k];
     return sum;`,
    { cost: 40 },
  ),
  declared("", "#{directive}\nreturn #{helper}.apply(this, arguments);", {
    cost: 40,
    needs: ["shallow"],
  }),
  declared("@a, @b", `#{directive}\nreturn (typeof this).length + ${RESULT};`),
  {
    text: "@recurse",
    declares: `const @recurse = function @again(@a, @b) {
      if (!(@a & 3)) return #{int stored function int=@a int=@b};
      return @again((@a & 3) - 1, @b) + 1;
    };`,
    cost: 25,
  },
  { text: "@arrow", declares: `const @arrow = (@a, @b) => ${RESULT};`, weight: 2, cost: 5 },
  {
    text: "@library.@method",
    declares: `const @library = { @method(@a, @b) { return ${RESULT}; } };`,
    cost: 5,
    disturbances: replacements("@library.@method"),
  },
  {
    text: "@Library.@method",
    declares: `class @Library {
      static @method(@a, @b) { return #{int stored strict ${PARAMETERS}}; }
    }`,
    cost: 5,
    disturbances: replacements("@Library.@method"),
  },
  {
    text: "@bound",
    declares: "const @bound = #{helper}.bind(null, #{smallInt});",
    cost: 8,
    needs: ["shallow"],
  },
  {
    text: "@closure",
    declares: `function @makeClosure(@seed) {
        #{directive}
        #{binding} @step = @seed;
        let @count = 0;
        @setCount = (value) => { @count = value; };
        return function @inner(@a, @b) {
          @count = (@count + @step) % 1000;
          return #{int stored ${PARAMETERS} int=@count int=@step int=@seed};
        };
      }
      var @setCount;
      var @closure = @makeClosure(#{smallInt});`,
    weight: 3,
    cost: 10,
    disturbances: [
      "@closure = @makeClosure(#{edgeInt});",
      "@closure = @makeClosure(#{odd});",
      "@setCount(#{odd});",
    ],
  },
];

/** @type {import("./rule.js").Grammar} */
export const functions = {
  helper: { pool: 3, hasCode: true, rules: helperRules },
  floatHelper: {
    pool: 1,
    hasCode: true,
    rules: [declared("@f", "#{directive}\nreturn #{number stored function number=@f};")],
  },
  // The one function that may double a string; callers that store its result pass it numbers.
  adder: { pool: 1, rules: [declared("a, b", "return a + b;")] },
  notCallable: { rules: [{ text: "undefined" }, { text: "class @NeedsNew {}" }] },
  generator: {
    pool: 1,
    hasCode: true,
    rules: [
      `for (let @k = 0; @k < 3; @k++) {
         @a = (yield #{int stored function times=3 int=@a int=@k}) ?? @k;
       }`,
      `try {
         yield @a;
         #{block function let:int=@a}
         yield #{int stored function int=@a};
       } finally {
         calls++;
       }`,
      `yield* [@a, #{int stored function int=@a}];
       return 1;`,
    ].map((body) => ({
      text: "@produce",
      declares: `function* @produce(@a) {
        #{directive}
        ${body}
      }`,
      cost: 60,
    })),
  },
  iterable: {
    pool: 1,
    rules: [
      {
        text: "@range",
        declares: `class @Cursor {
            at = 0;
            next() { return { done: this.at >= 3, value: this.at++ }; }
            return() { return { value: calls++ }; }
          }
          const @range = { [Symbol.iterator]: () => new @Cursor() };`,
        cost: 100,
        disturbances: [
          "delete @Cursor.prototype.return;",
          "@Cursor.prototype.return = () => 1;",
          "@Cursor.prototype.next = function () { return { value: #{odd}, done: this.at++ }; };",
        ],
      },
    ],
  },
  // Each fails when `@fail` is true, two calls deep, at a place whose position the stock engine
  // records exactly.
  failingCall: {
    pool: 1,
    rules: [
      'if (@fail) throw new RangeError("explicit");',
      "(@fail ? null : ticker).missing;",
      "(@fail ? ticker : Math).abs(1);",
      "(@fail ? undefined : Math.abs)(1);",
      "new (@fail ? Math.abs : Object)();",
    ].map((failure) => ({
      text: "@middle",
      declares: `function @leaf(@fail) {
          #{directive}
          ${failure}
          return 1;
        }
        function @middle(@fail) {
          return 1 + @leaf#{callStyle}@fail);
        }`,
      cost: 60,
    })),
  },
  callStyle: { rules: [{ text: "(", weight: 3 }, { text: ".call(null, " }] },
};
