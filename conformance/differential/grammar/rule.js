// The form of a grammar rule. docs/differential-testing.md describes the template language.

/**
 * What a rule may ask of the place where it is used.
 * @typedef {"sloppy" | "loop" | "label" | "function" | "generator" | "async" | "kernel" | "free"
 *   | "noisy" | "shallow"} Need
 */

/**
 * @typedef {object} Rule
 * @property {string} text the template
 * @property {number} [weight] how often it is chosen, 1 by default
 * @property {boolean} [staple] no scenario leaves it out
 * @property {number} [cost] its run time in simple operations, 1 by default, holes not included
 * @property {Need[]} [needs]
 * @property {boolean} [loads] a disturbance can turn its value into a string
 * @property {string} [declares] a template that goes before the scenario's kernel
 * @property {string} [binds] variables for the rest of the block, written as in a hole
 * @property {string[]} [disturbances] templates of statements that break what a JIT may assume
 */

/**
 * @typedef {object} Kind
 * @property {Rule[]} rules
 * @property {string} [leaf] the kind that stands in for it when an expression is deep enough
 * @property {number} [pool] a scenario expands it about this many times, then reuses the results
 * @property {boolean} [hasCode] its declarations hold generated functions
 */

/** @typedef {Record<string, Kind>} Grammar */

/**
 * Rules that are nothing but a template, all of one weight.
 * @param {string[]} texts
 * @param {Omit<Rule, "text">} [shared]
 * @returns {Rule[]}
 */
export function plain(texts, shared = {}) {
  return texts.map((text) => ({ text, ...shared }));
}

/**
 * A kind that is one of some words.
 * @param {string} list separated by spaces
 * @returns {Kind}
 */
export function words(list) {
  return { rules: plain(list.split(" "), { staple: true, cost: 0 }) };
}

/**
 * Disturbances that wrap or replace a built-in function. The replacement gives a number, since
 * rules count on the result never being a string.
 * @param {string} holder
 * @param {string} key
 */
export function patchesOf(holder, key) {
  const preserve = `const @original = preserve(${holder}, "${key}");`;
  return [
    `${preserve}
     ${holder}.${key} = function @constant() { return #{edgeNumber}; };`,
    `${preserve}
     ${holder}.${key} = function @wrapper() {
       calls++;
       return Reflect.apply(@original, this, arguments);
     };`,
  ];
}

/**
 * A kind that is one of some templates, of which a scenario favours a few.
 * @param {(string | Rule)[]} choices
 * @returns {Kind}
 */
export function oneOf(...choices) {
  return { rules: choices.map((text) => (typeof text === "string" ? { text } : text)) };
}

/**
 * A kind that calls a function for a subject. That gives a usual one while the code warms up, and
 * a disturbance makes it give any other, either afresh each time or always the same.
 * @param {string} usual the kind of the subject at first
 * @param {string} unusual
 * @param {string[]} [changes] statements that alter the subject `@kept` in place
 * @returns {Kind}
 */
export function subjects(usual, unusual, changes = []) {
  const disturbances = [
    `@make = () => (#{${usual}});`,
    ...Array(5).fill(`@make = () => (#{${unusual}});`),
    `@make = always(#{${unusual}});`,
    ...changes.map((change) => `const @kept = @make();\n@make = always(@kept);\n${change}`),
  ];
  return {
    pool: 2,
    rules: [
      { declares: `#{mutable} @make = () => (#{${usual}});`, weight: 4 },
      { declares: `#{mutable} @make = always(#{${usual}});`, weight: 2 },
      { declares: `#{mutable} @make = () => (#{${unusual}});`, weight: 1 },
    ].map((rule) => ({ ...rule, text: "@make()", staple: true, disturbances })),
  };
}
