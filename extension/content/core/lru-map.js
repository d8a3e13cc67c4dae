// A map that cannot grow without end.

/**
 * Forgets the entry that was set longest ago.
 * @template K, V
 * @extends {Map<K, V>}
 */
export class LruMap extends Map {
  #capacity;

  /** @param {number} capacity */
  constructor(capacity) {
    super();
    this.#capacity = capacity;
  }

  /**
   * @param {K} key
   * @param {V} value
   */
  set(key, value) {
    this.delete(key);
    super.set(key, value);
    if (this.size > this.#capacity) this.delete(/** @type {K} */ (this.keys().next().value));
    return this;
  }
}
