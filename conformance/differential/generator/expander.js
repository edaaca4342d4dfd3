// Expands the grammar's templates for one scenario, collecting the declarations they need and
// the disturbances they offer.

import { grammar } from "../grammar/index.js";
import { enterHole, outermostScope, parseVariable } from "./scope.js";

/** @typedef {import("../grammar/rule.js").Rule} Rule */
/** @typedef {import("../grammar/rule.js").Kind} Kind */
/** @typedef {import("./scope.js").Scope} Scope */
/** @typedef {import("./scope.js").Variable} Variable */
/** @typedef {Map<string, string>} Names what each `@name` of a rule stands for */

/**
 * What the scenarios of one program share.
 * @typedef {object} ProgramState
 * @property {import("../random.js").Random} random
 * @property {number} nameCount
 * @property {Set<Rule>} rulesUsed
 */

/** The chance that an expression is a leaf, by its depth. Deeper ones always are. */
const LEAF_CHANCE = [0.1, 0.45, 0.75];
const MAX_BLOCK_DEPTH = 3;
/** A function that costs this much gets only simple statements from then on. */
const COST_LIMIT = 250;

export class Expander {
  /** @type {string[]} */
  declarations = [];
  /** @type {{ templates: string[], names: Names }[]} */
  #disturbanceSets = [];
  /** @type {Map<Kind, { text: string, cost: number }[]>} */
  #pools = new Map();
  /** @type {Map<Rule, number>} */
  #weights = new Map();
  #program;
  #random;
  #ruleShare;

  /** @param {ProgramState} program */
  constructor(program) {
    this.#program = program;
    this.#random = program.random;
    this.#ruleShare = this.#random.pick([0.15, 0.3, 0.6]);
  }

  /** @param {string} stem */
  freshName(stem) {
    return `${stem}${++this.#program.nameCount}`;
  }

  /**
   * @param {string} template
   * @param {Scope} scope
   * @param {Names} [names]
   * @returns {string}
   */
  expand(template, scope, names = new Map()) {
    /** @type {Map<string, string>} */
    const filled = new Map();
    return this.#substituteNames(template, names).replace(/#\{([^}]+)\}/g, (_, hole) => {
      const text = filled.get(hole) ?? this.#fillHole(hole.trim().split(/ +/), scope);
      if (hole.includes(" id=")) {
        filled.set(hole, text);
      }
      return text;
    });
  }

  /** Statements that disturb something the scenario uses, or nothing if it uses no such thing. */
  disturbance() {
    if (this.#disturbanceSets.length === 0) {
      return "";
    }
    // State with many ways to change deserves more turns than one builtin does.
    const { templates, names } = this.#random.pickWeighted(
      this.#disturbanceSets,
      (set) => set.templates.length,
    );
    return this.expand(this.#random.pick(templates), outermostScope(["sloppy"]), new Map(names));
  }

  /**
   * @param {string} template
   * @param {Names} names
   */
  #substituteNames(template, names) {
    return template.replace(/@([A-Za-z]+)/g, (_, stem) => {
      const name = names.get(stem) ?? this.freshName(stem);
      names.set(stem, name);
      return name;
    });
  }

  /**
   * @param {string[]} words
   * @param {Scope} outer
   * @returns {string}
   */
  #fillHole([kind, ...options], outer) {
    switch (kind) {
      case "block":
        return this.#block(enterHole(outer, options));
      case "variable":
        return this.#read(options[0], enterHole(outer, options.slice(1)));
      case "target":
        return this.#writable(options[0], enterHole(outer, options.slice(1))).name;
      case "assignment": {
        const { name, numeric } = this.#writable(options[0], outer);
        return `${name} = ${this.#fillHole([options[0], numeric ? "numeric" : "stored"], outer)}`;
      }
      case "label":
        return this.#random.pick(outer.labels);
      case "directive":
        return outer.traits.has("sloppy") ? "" : '"use strict";';
      default:
        return this.#expandKind(kind, enterHole(outer, options));
    }
  }

  /** @param {Scope} outer */
  #block(outer) {
    // Statements add their bindings to this copy, which ends with the block.
    const scope = { ...outer, blockDepth: outer.blockDepth + 1 };
    const statements = [];
    const length = this.#random.between(1, outer.blockDepth === 0 ? 4 : 2);
    while (statements.length < length) {
      const hasRoom = scope.blockDepth < MAX_BLOCK_DEPTH && scope.meter.cost < COST_LIMIT;
      const compound = hasRoom && this.#random.chance(0.35);
      statements.push(this.#expandKind(compound ? "compoundStatement" : "simpleStatement", scope));
    }
    return statements.join("\n");
  }

  /**
   * @param {string} type
   * @param {Scope} scope
   */
  #read(type, scope) {
    const visible = scope.variables.filter((variable) => variable.type === type);
    const fallback = type === "int" && this.#random.chance(0.5) ? "intConstant" : `${type}Global`;
    const { name, numeric } = this.#pickVariable(visible, fallback, scope);
    return scope.flow === "numeric" && !numeric ? `(+${name})` : name;
  }

  /**
   * @param {string} type
   * @param {Scope} scope
   */
  #writable(type, scope) {
    const takesAnything = scope.traits.has("loose");
    const visible = scope.variables.filter(
      (variable) =>
        variable.type === type && variable.writable && !(takesAnything && variable.numeric),
    );
    return this.#pickVariable(visible, `${type}Global`, scope);
  }

  /**
   * @param {Variable[]} visible
   * @param {string} fallback the kind that declares a variable outside the function
   * @param {Scope} scope
   * @returns {{ name: string, numeric: boolean }}
   */
  #pickVariable(visible, fallback, scope) {
    if (visible.length === 0 || this.#random.chance(0.12)) {
      return { name: this.#expandKind(fallback, scope), numeric: false };
    }
    // Without a lean towards the newest, most declarations would never be used.
    return this.#random.pick(this.#random.chance(0.4) ? visible.slice(-2) : visible);
  }

  /**
   * @param {string} name
   * @param {Scope} scope
   * @returns {string}
   */
  #expandKind(name, scope) {
    const kind = grammar.get(name);
    if (!kind) {
      throw new Error(`the grammar has no kind "${name}"`);
    }
    if (kind.pool !== undefined) {
      return this.#drawFromPool(kind, kind.pool, scope);
    }
    if (kind.leaf === undefined) {
      return this.#applyRule(kind, scope);
    }
    if (this.#random.chance(LEAF_CHANCE[scope.expressionDepth] ?? 1)) {
      return this.#expandKind(kind.leaf, scope);
    }
    return this.#applyRule(kind, { ...scope, expressionDepth: scope.expressionDepth + 1 });
  }

  /**
   * @param {Kind} kind
   * @param {number} size
   * @param {Scope} scope
   */
  #drawFromPool(kind, size, scope) {
    const pool = this.#pools.get(kind) ?? [];
    this.#pools.set(kind, pool);
    if (pool.length === 0 || (pool.length < size && this.#random.chance(0.4))) {
      // A rule whose text has no directive is sloppy whatever is chosen here, which is harmless:
      // all that strict code may contain is valid in sloppy code.
      const traits = this.#random.chance(0.6) ? ["sloppy"] : [];
      const home = outermostScope(traits, scope.functionDepth + (kind.hasCode ? 1 : 0));
      const text = this.#applyRule(kind, home);
      pool.push({ text, cost: kind.hasCode ? home.meter.cost : 1 });
      scope.meter.cost += pool[pool.length - 1].cost * scope.repeats;
      return text;
    }
    const { text, cost } = this.#random.pick(pool);
    scope.meter.cost += cost * scope.repeats;
    return text;
  }

  /**
   * @param {Kind} kind
   * @param {Scope} scope
   */
  #applyRule(kind, scope) {
    const rule = this.#random.pickWeighted(kind.rules, (candidate) =>
      fits(candidate, scope) ? this.#weightOf(candidate) : 0,
    );
    this.#program.rulesUsed.add(rule);
    scope.meter.cost += (rule.cost ?? 1) * scope.repeats;
    /** @type {Names} */
    const names = new Map();
    if (rule.declares !== undefined) {
      // Expanding first lets what it depends on be declared before it.
      const declaration = this.expand(rule.declares, scope, names);
      this.declarations.push(declaration);
    }
    const text = this.expand(rule.text, scope, names);
    if (rule.binds !== undefined) {
      const bound = this.#substituteNames(rule.binds, names).split(" ").map(parseVariable);
      scope.variables = [...scope.variables, ...bound];
    }
    if (rule.disturbances) {
      this.#disturbanceSets.push({ templates: rule.disturbances, names });
    }
    return rule.loads && scope.flow === "numeric" ? `(+${text})` : text;
  }

  /**
   * Each scenario all but drops most rules, so that the rest meet one another often and a
   * feature that blocks an optimization is usually absent.
   * @param {Rule} rule
   */
  #weightOf(rule) {
    let weight = this.#weights.get(rule);
    if (weight === undefined) {
      const favoured = rule.staple || this.#random.chance(this.#ruleShare);
      const boost = rule.staple ? 1 : 1 / Math.sqrt(this.#ruleShare);
      weight = (rule.weight ?? 1) * (favoured ? boost : 0.001);
      this.#weights.set(rule, weight);
    }
    return weight;
  }
}

/**
 * @param {Rule} rule
 * @param {Scope} scope
 */
function fits(rule, scope) {
  return (
    rule.needs === undefined ||
    rule.needs.every((need) => (need === "free" ? scope.flow === "free" : scope.traits.has(need)))
  );
}
