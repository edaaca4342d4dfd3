// A seeded source of random choices, so that a seed names one program on every machine.

export class Random {
  #state = 0;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed | 0;
    // Neighbouring seeds would otherwise walk the same sequence, a few steps apart.
    this.#state = this.#nextWord();
  }

  /** A counter with an odd step, scrambled so that every bit depends on all the others. */
  #nextWord() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let word = this.#state;
    word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
    word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
    return (word ^ (word >>> 16)) >>> 0;
  }

  /** A number from 0 up to, but not including, 1. */
  fraction() {
    return this.#nextWord() / 2 ** 32;
  }

  /**
   * An integer from `low` to `high`, both included.
   * @param {number} low
   * @param {number} high
   */
  between(low, high) {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  /** @param {number} probability */
  chance(probability) {
    return this.fraction() < probability;
  }

  /**
   * @template T
   * @param {readonly T[]} choices
   */
  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }

  /**
   * @template T
   * @param {readonly T[]} choices
   * @param {(choice: T) => number} weightOf
   */
  pickWeighted(choices, weightOf) {
    const weights = choices.map(weightOf);
    let remaining = this.fraction() * weights.reduce((sum, weight) => sum + weight, 0);
    for (const [index, weight] of weights.entries()) {
      remaining -= weight;
      if (remaining < 0) {
        return choices[index];
      }
    }
    throw new Error("no choice has a positive weight");
  }
}
