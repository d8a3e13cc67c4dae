/** A token bucket for each tab. */
export class RateLimiter {
  #burst;
  #perSecond;
  /** @type {Map<number, {left: number, at: number}>} */
  #tabs = new Map();

  /** @param {{burst: number, perSecond: number}} limits */
  constructor({ burst, perSecond }) {
    this.#burst = burst;
    this.#perSecond = perSecond;
  }

  /**
   * @param {number} tabId
   * @param {number} cost
   * @returns {boolean} Whether the tab could afford it.
   */
  spend(tabId, cost) {
    const now = performance.now();
    const { left, at } = this.#tabs.get(tabId) ?? { left: this.#burst, at: now };
    const available = Math.min(this.#burst, left + ((now - at) / 1000) * this.#perSecond);
    if (cost > available) return false;
    this.#tabs.set(tabId, { left: available - cost, at: now });
    return true;
  }
}
