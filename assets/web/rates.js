// How fast some counts grow.

/** In seconds. */
const WINDOW = 3;

export class Rates {
  /** @type {{seconds: number, counts: Map<string, number>}[]} */
  #samples = [];

  /** @param {number} seconds @param {Map<string, number>} counts */
  add(seconds, counts) {
    this.#samples.push({ seconds, counts });
    while (this.#samples.length > 2 && this.#samples[1].seconds < seconds - WINDOW) this.#samples.shift();
  }

  /** A count's growth in a second, over the last few. @param {string} name */
  of(name) {
    const [oldest, newest] = [this.#samples[0], this.#samples[this.#samples.length - 1]];
    if (oldest === newest) return 0;
    return ((newest.counts.get(name) ?? 0) - (oldest.counts.get(name) ?? 0)) / (newest.seconds - oldest.seconds);
  }
}
