// Matches each line of a live room's overlay, which shows only text, with its chat row, which also names
// the sender. Either may come first, and either may never come.

import { LruMap } from "../../core/lru-map.js";

/** @template Partner */
export class LivePairs {
  #LIFETIME_MS = 5000;
  #BURST_MS = 1000;
  #MAX_COPIES = 100;
  /** @type {LruMap<string, {partner: Partner, since: number}[]>} */
  #waiting = new LruMap(1000);

  get size() {
    return this.#waiting.size;
  }

  /**
   * @param {string} text
   * @param {Partner} partner
   */
  offer(text, partner) {
    const key = this.#keyOf(text);
    const copies = [...(this.#waiting.get(key) ?? []), { partner, since: performance.now() }];
    this.#waiting.set(key, copies.slice(-this.#MAX_COPIES));
  }

  /**
   * Lines that came together come in the same order on the other side. An older one was probably skipped.
   * @param {string} text
   * @returns {Partner | undefined} The first of the latest burst with these words.
   */
  claim(text) {
    const key = this.#keyOf(text);
    const now = performance.now();
    const copies = this.#waiting.get(key)?.filter(({ since }) => now - since < this.#LIFETIME_MS) ?? [];
    const latest = copies.at(-1)?.since ?? now;
    const first = copies.findIndex(({ since }) => latest - since < this.#BURST_MS);
    const [claimed] = copies.splice(first, 1);
    if (copies.length === 0) this.#waiting.delete(key);
    else this.#waiting.set(key, copies);
    return claimed?.partner;
  }

  /**
   * The overlay draws emotes as pictures, which need not carry their names.
   * @param {string} text
   */
  #keyOf(text) {
    return text.replace(/\[[^[\]]{1,20}\]|\s/g, "") || text;
  }
}
