// Writes one scenario: some state, a kernel function that loops over it, and the phases that
// first warm the kernel on stable types and then disturb it, one thing at a time.

import { Expander } from "./expander.js";
import { outermostScope, parseVariable } from "./scope.js";

/** @typedef {import("../random.js").Random} Random */
/** @typedef {"plain" | "generator" | "async" | "inline"} KernelStyle */

/**
 * @typedef {object} Parameter
 * @property {string} binding
 * @property {string} usual the template of its argument while types are stable
 * @property {string[]} unusual templates of its argument in a disturbed phase
 */

/**
 * @typedef {object} Kernel
 * @property {string} name
 * @property {KernelStyle} style
 * @property {Parameter[]} parameters those that the body uses
 * @property {string} body
 * @property {number} cost of one iteration of the main loop
 */

/** @type {Parameter[]} */
const PARAMETERS = [
  { binding: "let:int=a", usual: "#{smallInt}", unusual: ["#{edgeInt}", "#{odd}"] },
  { binding: "int=b", usual: "round & 15", unusual: ["#{edgeInt} - round", "#{odd}"] },
  { binding: "word=h", usual: "#{wordLiteral} ^ round", unusual: ["#{edgeNumber}", "#{odd}"] },
  { binding: "number=f", usual: "#{fraction} + round", unusual: ["#{edgeNumber}", "#{odd}"] },
  { binding: "string=s", usual: "#{stringLiteral}", unusual: ["#{edgeString}", "#{odd}"] },
  { binding: "object=o", usual: "#{objectGlobal}", unusual: ["#{oddObject}"] },
  { binding: "array=list", usual: "#{arrayGlobal}", unusual: ["#{oddArray}"] },
  { binding: "typed=view", usual: "#{typedGlobal}", unusual: ["#{oddTyped}"] },
];

const LOCALS = [
  { binding: "let:int=total", initial: "#{smallInt}" },
  { binding: "numeric:int=tally", initial: "#{smallInt}" },
  { binding: "numeric:word=hash", initial: "#{wordLiteral}" },
  { binding: "let:number=level", initial: "#{fraction}" },
  { binding: "numeric:number=sum", initial: "#{fraction}" },
  { binding: "let:string=text", initial: "#{stringLiteral}" },
];

/** @type {KernelStyle[]} */
const STYLES = ["plain", "plain", "plain", "plain", "plain", "generator", "async", "inline"];

/** Simple operations that the warm-up may take; each later phase gets a share of this. */
const WARM_BUDGET = 15000;
/** Above the highest threshold that a configuration sets, so that every kernel gets hot. */
const WARM_CALLS = 45;
const LATER_PHASES = 5;

/**
 * @param {import("./expander.js").ProgramState} program
 * @returns {string}
 */
export function writeScenario(program) {
  const { random } = program;
  const expander = new Expander(program);
  const kernel = writeKernel(expander, random);
  const driver = writeDriver(expander, random, kernel);
  const scenario = [...expander.declarations, declareKernel(kernel), driver].join("\n");
  if (kernel.style === "async") {
    return `enqueue(async function ${expander.freshName("scenario")}() {\n${scenario}\n});`;
  }
  // At the top level the state is global; in a function it lives in closure cells.
  if (random.chance(0.4)) {
    return `(function ${expander.freshName("scenario")}() {\n${scenario}\n})();`;
  }
  return scenario;
}

/**
 * @param {Expander} expander
 * @param {Random} random
 * @returns {Kernel}
 */
function writeKernel(expander, random) {
  const style = random.pick(STYLES);
  const traits = ["kernel", style];
  if (style !== "inline") {
    traits.push("function");
  }
  if (style === "inline" || random.chance(0.6)) {
    traits.push("sloppy");
  }
  // A loop without calls is where loads are hoisted and checks are merged.
  if (random.chance(0.55)) {
    traits.push("noisy");
  }
  const scope = outermostScope(traits);
  const offered = PARAMETERS.filter(() => random.chance(0.75));
  scope.variables = [...offered, ...LOCALS].map(({ binding }) => parseVariable(binding));
  const loop = expander.expand("#{mainLoop}", scope);
  /** @param {{ binding: string }} variable */
  const isUsed = (variable) => new RegExp(`\\b${nameOf(variable)}\\b`).test(loop);
  const locals = LOCALS.filter(isUsed);
  const results = `[${locals.map(nameOf).join(", ")}]`;
  const declarations = locals.map((local) => `#{mutable} ${nameOf(local)} = ${local.initial};`);
  const body = [
    expander.expand(["#{directive}", ...declarations].join("\n"), scope),
    loop,
    style === "inline" ? `note(${results});` : `return ${results};`,
  ].join("\n");
  return {
    name: expander.freshName("kernel"),
    style,
    parameters: offered.filter(isUsed),
    // Inline kernels share the top level, where a `var` would clash with another's `let`.
    body: style === "inline" ? body.replace(/\bvar (?=[a-z]+ =)/g, "let ") : body,
    cost: scope.meter.cost,
  };
}

/** @param {{ binding: string }} variable */
function nameOf({ binding }) {
  return parseVariable(binding).name;
}

/** @param {Kernel} kernel */
function declareKernel({ name, style, parameters, body }) {
  if (style === "inline") {
    return "";
  }
  const keyword = { plain: "function", generator: "function*", async: "async function" }[style];
  return `${keyword} ${name}(${["n", ...parameters.map(nameOf)].join(", ")}) {\n${body}\n}`;
}

/**
 * @param {Expander} expander
 * @param {Random} random
 * @param {Kernel} kernel
 */
function writeDriver(expander, random, kernel) {
  const scope = outermostScope(["sloppy"]);
  const usual = kernel.parameters.map((parameter) => expander.expand(parameter.usual, scope));
  const iterations = Math.min(600, Math.max(WARM_CALLS, WARM_BUDGET / kernel.cost));
  // A few long calls are entered in mid-loop; many short ones from the top.
  const warmCalls = random.chance(0.3) ? 2 : WARM_CALLS;
  const trips = Math.ceil(iterations / warmCalls);
  const canTick = /\btick/.test(kernel.body + expander.declarations.join());
  const phases = [{ setup: "", calls: warmCalls, args: usual }];
  while (phases.length <= LATER_PHASES) {
    const calls = Math.ceil(warmCalls * random.pick([0.2, 0.5, 1]));
    const args = [...usual];
    let setup = random.chance(0.5) ? "restore();\n" : "";
    if (args.length > 0 && random.chance(0.4)) {
      const at = random.between(0, args.length - 1);
      args[at] = expander.expand(random.pick(kernel.parameters[at].unusual), scope);
    } else {
      const change = `function ${expander.freshName("change")}() {\n${expander.disturbance()}\n}`;
      const fuse = random.between(1, calls * trips);
      setup += canTick && random.chance(0.7) ? `arm(${fuse}, ${change});` : `disturb(${change});`;
    }
    phases.push({ setup, calls, args });
  }
  const state = expander.declarations.join("\n").match(/\b(?:state|list|view|item)\d+\b/g) ?? [];
  const finalNotes = [...new Set(state)].map((name) => `disturb(() => note(${name}));`);
  // Each phase's loop would compile the kernel once more, so most call it out of a JIT's sight.
  const callee = random.chance(0.2) ? kernel.name : `opaque(${kernel.name})`;
  return [
    kernel.style === "inline"
      ? inlinePhases(kernel, phases, trips)
      : callPhases(kernel, callee, phases, trips),
    "fuse = 0;",
    "restore();",
    ...finalNotes,
    `flush("${kernel.name} state");`,
  ].join("\n");
}

/** @typedef {{ setup: string, calls: number, args: string[] }} Phase */

/**
 * @param {Kernel} kernel
 * @param {string} callee
 * @param {Phase[]} phases
 * @param {number} trips
 */
function callPhases({ name, style }, callee, phases, trips) {
  const lines = phases.map(({ setup, calls, args }, number) => {
    const call = `${callee}(${[trips, ...args].join(", ")})`;
    const result = style === "generator" ? `drain(${call})` : call;
    return `phase = ${number};
      ${setup}
      for (let round = 0; round < ${calls}; round++) {
        try {
          note(${style === "async" ? "await " : ""}${result});
        } catch (error) {
          note(error);
        }
      }
      flush("${name} phase ${number}");`;
  });
  return lines.join("\n");
}

/**
 * One loop runs all the phases, so the code that meets a disturbance is the code that got hot.
 * @param {Kernel} kernel
 * @param {Phase[]} phases
 * @param {number} trips
 */
function inlinePhases({ name, parameters, body }, phases, trips) {
  const setups = phases.map(({ setup }, number) => `if (phase === ${number}) {\n${setup}\n}`);
  const bindings = parameters.map((parameter, at) => {
    const usual = phases[0].args[at];
    const choices = phases.map(({ args }, number) =>
      args[at] === usual ? "" : `phase === ${number} ? ${args[at]} : `,
    );
    return `let ${nameOf(parameter)} = ${choices.join("")}${usual};`;
  });
  return `for (phase = 0; phase < ${phases.length}; phase++) {
    ${setups.filter((_, number) => phases[number].setup !== "").join("\n")}
    for (let round = 0; round < [${phases.map(({ calls }) => calls).join(", ")}][phase]; round++) {
      try {
        const n = ${trips};
        ${bindings.join("\n")}
        ${body}
      } catch (error) {
        note(error);
      }
    }
    flush("${name} phase " + phase);
  }`;
}
