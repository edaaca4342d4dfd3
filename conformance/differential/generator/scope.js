// Describes a place in a generated program: what is visible there and what may be written.

/**
 * Where an expression's value goes. A disturbance can put a string where a number was, and
 * `a = a + a` in a loop would then fill memory. So a "stored" value is a sum with at most one
 * term that could be a string, a "numeric" value has none, and only a "free" one, which is
 * printed or converted, has any number.
 * @typedef {"free" | "stored" | "numeric"} Flow
 */

/**
 * @typedef {object} Variable
 * @property {string} name any expression that reads it
 * @property {string} type
 * @property {boolean} writable
 * @property {boolean} numeric it is only ever given numeric values
 */

/**
 * @typedef {object} Scope
 * @property {Variable[]} variables
 * @property {Set<string>} traits the needs of rules that this place meets
 * @property {string[]} labels of the enclosing loops
 * @property {Flow} flow
 * @property {number} expressionDepth
 * @property {number} blockDepth
 * @property {number} functionDepth how many declared functions are being written
 * @property {number} repeats how often this place runs for each unit of `meter`
 * @property {{ cost: number }} meter estimated run time, in simple operations
 */

/** From here on a declaration may not ask for another of its own kind. */
const MAX_FUNCTION_DEPTH = 3;

/** A nested function cannot jump out of itself, suspend its parent, or trust its callers. */
const TRAITS_LOST_IN_FUNCTION = ["loop", "label", "generator", "async", "kernel"];

/**
 * @param {string[]} traits
 * @param {number} [functionDepth]
 * @returns {Scope}
 */
export function outermostScope(traits, functionDepth = 0) {
  return {
    variables: [],
    traits: new Set(functionDepth < MAX_FUNCTION_DEPTH ? [...traits, "shallow"] : traits),
    labels: [],
    flow: "free",
    expressionDepth: functionDepth,
    blockDepth: functionDepth,
    functionDepth,
    repeats: 1,
    meter: { cost: 0 },
  };
}

/**
 * Reads `TYPE=NAME`, `let:TYPE=NAME` or `numeric:TYPE=NAME`.
 * @param {string} binding
 * @returns {Variable}
 */
export function parseVariable(binding) {
  const match = /^(?:(let|numeric):)?(int|word|number|string|object|array|typed)=(.+)$/.exec(
    binding,
  );
  if (!match) {
    throw new Error(`"${binding}" is not a binding`);
  }
  const [, access, type, name] = match;
  return { name, type, writable: access !== undefined, numeric: access === "numeric" };
}

/**
 * The scope inside a hole.
 * @param {Scope} outer
 * @param {string[]} options the words after the hole's kind
 */
export function enterHole(outer, options) {
  /** @type {Scope} */
  const inner = { ...outer, flow: "free" };
  for (const option of options) {
    applyOption(inner, option, outer.flow);
  }
  return inner;
}

/**
 * @param {Scope} scope
 * @param {string} option
 * @param {Flow} outerFlow
 */
function applyOption(scope, option, outerFlow) {
  const [key, value] = option.split("=");
  switch (key) {
    case "stored":
    case "numeric":
      scope.flow = key;
      break;
    case "same":
      scope.flow = outerFlow;
      break;
    case "addend":
      scope.flow = outerFlow === "free" ? "free" : "numeric";
      break;
    case "function":
      changeTraits(scope, ["function"], TRAITS_LOST_IN_FUNCTION);
      scope.labels = [];
      break;
    case "strict":
      changeTraits(scope, [], ["sloppy"]);
      break;
    case "loop":
    case "async":
    case "loose":
      changeTraits(scope, [key], []);
      break;
    case "label":
      changeTraits(scope, ["label"], []);
      scope.labels = [...scope.labels, value];
      break;
    case "times":
      scope.repeats *= Number(value);
      break;
    case "id":
      break;
    default:
      scope.variables = [...scope.variables, parseVariable(option)];
  }
}

/**
 * @param {Scope} scope
 * @param {string[]} gained
 * @param {string[]} lost
 */
function changeTraits(scope, gained, lost) {
  const kept = [...scope.traits].filter((trait) => !lost.includes(trait));
  scope.traits = new Set([...kept, ...gained]);
}
