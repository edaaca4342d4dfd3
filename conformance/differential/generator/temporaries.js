// Writes a scenario about short-lived things: objects, arrays, closures and scopes that refer to one
// another, meet at joins, go round loops and escape only now and then. Its result shows identity.

/** @typedef {import("../random.js").Random} Random */
/** @typedef {Record<string, string[]>} Variables the names in scope, by kind */

/**
 * In a template, `<kind>` is an expansion, `<$kind>` a variable, and `<+kind>` declares a variable
 * that the rest of the template can use. `<!kind>` does that for the rest of the block too. `@` is
 * the name declared last. A function's body may only call functions made before it.
 * @type {Record<string, { leaves: string[], others: string[] }>}
 */
const TEMPLATES = {
  int: {
    leaves: ["<$int>", "<$int>", "<$object>.x", "<$object>.x", "p", "3", "<$list>.length"],
    others: [
      "(<int> + <int>) % 1000",
      "(<int> * 0.5 - <int>) % 1000",
      "(<int> & 7)",
      "<object>.x",
      "<object>.link.x",
      "<list>[0]",
      "<list>[<int> & 1]",
      "<$function>(<int>)",
      "<$function>(<int>)",
      "(<function>)(<int>)",
      "<$function>.call(<object>, <int>)",
      "<$function>.apply(null, [<int>, <object>])",
      "(<test> ? <int> : <int>)",
      "<list>.reduce((<+int>, item) => @ + item, <int>)",
      "<list>.reduce((a, b) => a - b)",
      "new Pair(<int>, <object>).sum",
      "forward(<$function>, <int>, <int>)",
      "second(<int>, <object>).x",
      "alias(<int>, <int>)",
      "evaluated(<int>)",
      "failIf(<test>, <int>)",
      "table.get(<int> & 3) ?? 5",
      "boundSum(<int>)",
    ].map((text) => `(${text})`),
  },
  object: {
    leaves: ["<$object>", "<$object>", "({ x: <$int>, link: root })", "root"],
    others: [
      "({ x: <int>, link: <object> })",
      "({ link: <object>, x: <int> })",
      "new Pair(<int>, <object>)",
      "new Triple(<int>, <object>)",
      "new Classic(<int>, <object>)",
      "<object>.link",
      "(<test> ? <object> : <object>)",
      "(<test> ? new Pair(<int>, <object>) : new Pair(<int>, root))",
      "second(0, <object>)",
      "[<object>, <object>][1]",
    ],
  },
  list: {
    leaves: ["<$list>", "[<$int>, 2]", "numbers"],
    others: [
      "[<int>, <int>]",
      "[<int>, <int>, <int>]",
      "<list>.map(<function>)",
      "<list>.map(function (<+int>) { <block> return <int>; }, <object>)",
      "[1, ...<list>.filter((<+int>) => <test>)].slice(0, 3)",
      "gather(<int>, <int>)",
    ],
  },
  function: {
    leaves: ["<$function>", "((<+int>) => <$int> + @)"],
    others: [
      "((<+int>) => <int>)",
      "((<+int>) => (<$int> = (<int> + @) % 1000))",
      "(function (<+int>) { <block> return <int>; })",
      "counter(<int>)",
      "(function again(<+int>) { return @ & 1 ? again(0) + <int> : 1; })",
    ],
  },
  test: {
    leaves: ["rare", "rare", "<$int> & 1", "round & 2", "<$object> === <$object>"],
    others: [
      "<int> < <int>",
      "rare && <int> & 1",
      "<object> === <object>",
      "<object> instanceof Pair",
      "typeof <$function> === 'function'",
      "<list>.some((<+int>) => <test>)",
      "<list>.every((<+int>) => <test>)",
    ].map((text) => `(${text})`),
  },
  statement: {
    leaves: [
      "let <!int> = <int>;",
      "let <!object> = <object>;",
      "let <!object> = <object>;",
      "let <!list> = <list>;",
      "const <!function> = <function>;",
      "const <!function> = <function>;",
      "<$int> = <int>;",
      "<$int>++;",
      "<$object> = <object>;",
      "<$list> = <list>;",
      "<$object>.x = <int>;",
      "<$object>.link = <object>;",
      "<$object>.extra = <$function>;",
      "<$list>[0] = <int>;",
      "let [<!int>, <!int> = 4] = <list>;",
      "if (rare) escaped.push(<$object>);",
      "if (rare) escaped.push(<$function>, <$list>);",
      "if (<test>) last = <$object>;",
      "if (<test>) last = <$function>;",
      "if (rare) trace();",
      "if (rare) change();",
      "if (<test>) throw <object>;",
    ],
    others: [
      "if (<test>) { <block> }",
      "if (<test>) { <block> } else { <block> }",
      "for (let <+counter> = 0; @ < 3; @++) { <block> }",
      "for (let <+counter> = 0; @ < 3; @++) { if (<test>) continue; <block> if (<test>) break; }",
      "for (let <+int> of <list>) { <block> }",
      "for (let <+object> of [<object>, <object>]) { <block> if (<test>) break; }",
      "<list>.forEach((<+int>) => { <block> });",
      "{ <block> }",
      "with ({ <=int>: <int> }) { <block> }",
      "with ({ <=object>: <object>, <=function>: <function> }) { <block> }",
      "try { <block> if (<test>) throw <object>; } catch (<+thrown>) { <block> }",
      "try { <block> } finally { <block> }",
      "switch (<int> & 3) { case 0: { <block> } case 1: { <block> break; } }",
    ],
  },
};

const SUPPORT = `
  const root = { x: 1, link: null };
  root.link = root;
  const numbers = [4, 5, 6];
  const table = new Map([[0, 1], [1, 2.5], [2, 3]]);
  const boundSum = ((a, b) => a + b).bind(null, 2);
  let escaped = [];
  let last = null;
  let change = () => {};
  class Pair {
    constructor(x, link) { this.x = x; this.link = link; }
    get sum() { return this.x + this.link.x; }
  }
  class Triple extends Pair {
    constructor(x, link) { super(x, link); this.y = 1; }
    get sum() { return super.sum + this.y; }
  }
  function Classic() { this.start.apply(this, arguments); }
  Classic.prototype.start = function (x, link) { this.x = x; this.link = link; };
  function forward(f, ...rest) { return f.apply(this, rest); }
  function second() { "use strict"; return arguments[1]; }
  function alias(a, b) { a = b + 1; return arguments[0] + arguments.length; }
  function gather(...items) { return items; }
  function counter(start) { return (by) => (start = (start + by) % 1000); }
  function evaluated(value) { return eval("value"); }
  function failIf(fails, value) { if (fails && value & 1) throw root; return value; }
  function trace() { if (seen.length < 3000) seen += new Error().stack; }
  function shape(value, known, depth) {
    if (Object(value) !== value) return describe(value, 0);
    if (known.includes(value)) return "#" + known.indexOf(value);
    known.push(value);
    if (typeof value === "function") return value.name + "()";
    if (depth === 0) return "deep";
    let text = "";
    for (const key in value) text += key + ":" + shape(value[key], known, depth - 1) + ",";
    return "{" + text + "}";
  }`;

const CHANGES = [
  "numbers.length = 1;",
  "numbers[1] = 0.5;",
  "delete numbers[0];",
  "if (numbers.length < 5) numbers.push(7);",
  "Object.setPrototypeOf(Triple.prototype, Classic.prototype);",
  'preserve(Object.prototype, "p"); Object.prototype.p = 9;',
  "preserve(Object.prototype, Symbol.unscopables); Object.prototype[Symbol.unscopables] = root;",
  'const prototype = Object.getPrototypeOf([].values()); preserve(prototype, "return"); prototype.return = () => ({ value: calls++ });',
  'preserve(Array.prototype, "constructor"); Array.prototype.constructor = undefined;',
  "Error.prepareStackTrace = (error, sites) => { last = sites[1].getFunction(); return sites.map((site) => site.getFunctionName()).join(); }; trace(); Error.prepareStackTrace = undefined;",
];

const MAX_DEPTH = 3;
const WARM_CALLS = 60;

class Writer {
  #random;
  #nameCount = 0;
  #budget = 60;
  #favourites = new Map();

  /** @param {Random} random */
  constructor(random) {
    this.#random = random;
  }

  /**
   * A scenario keeps to some of the templates, so that it is not always the same ones that make its
   * things escape.
   * @param {string[]} templates
   */
  #pick(templates) {
    if (!this.#favourites.has(templates)) {
      const others = templates.filter(() => this.#random.chance(0.4));
      this.#favourites.set(templates, [this.#random.pick(templates), ...others]);
    }
    return this.#random.pick(this.#favourites.get(templates));
  }

  /**
   * @param {string} kind
   * @param {Variables} variables gets those that are declared for the rest of the block
   * @param {number} depth
   * @returns {string}
   */
  expand(kind, variables, depth) {
    if (kind === "block") {
      const inner = { ...variables };
      const length = this.#random.between(1, depth === 0 ? 9 : 3);
      return Array.from({ length }, () => this.expand("statement", inner, depth)).join("\n");
    }
    const { leaves, others } = TEMPLATES[kind];
    const isLeaf = depth >= MAX_DEPTH || this.#budget <= 0 || this.#random.chance(0.5);
    this.#budget -= isLeaf ? 0 : 1;
    return this.#fill(this.#pick(isLeaf ? leaves : others), variables, isLeaf ? depth : depth + 1);
  }

  /**
   * @param {string} template
   * @param {Variables} outer
   * @param {number} depth
   */
  #fill(template, outer, depth) {
    const variables = { ...outer };
    /** @type {Variables} */
    const fromBlockOn = {};
    let latest = "";
    return template.replace(/<([$+!=]?)(\w+)>|@/g, (whole, mark, kind) => {
      if (whole === "@") {
        return latest;
      }
      if (mark === "$") {
        return this.#random.pick(variables[kind].slice(-4));
      }
      if (mark === "") {
        const isBody = kind === "block";
        for (const [declared, names] of isBody ? Object.entries(fromBlockOn) : []) {
          variables[declared] = [...variables[declared], ...names];
        }
        return this.expand(kind, variables, depth);
      }
      latest = `${kind[0]}${++this.#nameCount}`;
      const target = mark === "+" ? variables : mark === "!" ? outer : fromBlockOn;
      const use = kind === "thrown" ? "object" : kind;
      target[use] = [...(target[use] ?? []), latest];
      return latest;
    });
  }
}

/**
 * @param {Random} random
 * @returns {string}
 */
export function writeTemporaries(random) {
  const variables = { int: ["m", "n"], object: ["a", "b"], list: ["items"], function: ["step"] };
  const isGenerator = random.chance(0.1);
  const body = new Writer(random).expand("block", variables, 0);
  const loops = random.chance(0.5);
  const results = ["m", "n", "a", "b", "items", "step(1)"].filter(() => random.chance(0.4));
  const call = (/** @type {string} */ args) =>
    isGenerator ? `drain(target(${args}))` : `target(${args})`;
  return `(function temporaries() {
    ${SUPPORT}
    function${isGenerator ? "*" : ""} work(p, round, rare) {
      let m = p;
      let n = round;
      let a = { x: p, link: root };
      let b = new Pair(round, a);
      let items = [p, round];
      const step = (by) => ${random.pick(["(m = (m + by) % 1000)", "by + a.x", "by + 1"])};
      ${loops ? "for (let turn = 0; turn < 4; turn++, round++) {" : "{"}
        ${isGenerator ? "yield m;" : ""}
        ${body}
      }
      return [${results.join(", ")}];
    }
    const show = opaque(shape);
    const target = ${random.chance(0.3) ? "work" : "opaque(work)"};
    function run(label, count, p, rare) {
      for (let round = 0; round < count; round++) {
        let result;
        try {
          result = ${call("p, round, rare")};
        } catch (error) {
          result = Error.isError(error) ? error.message : error;
        }
        seen += show([result, escaped, last, root], [], 4).slice(0, 400);
        escaped = [];
        root.link = root;
        root.x = 1;
      }
      restore();
      flush("temporaries " + label);
    }
    run("warm", ${WARM_CALLS}, 3, false);
    change = () => { ${random.pick(CHANGES)} };
    run("first", 20, ${random.pick(["3, true", "3, true", "0.5, false", "null, false"])});
    run("second", 30, ${random.pick(["2 ** 31 - 1, false", "4, true", "true, true"])});
  })();`;
}
