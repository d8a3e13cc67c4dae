// Matches each line of a live room's overlay, which shows only text, with its chat row, which also names
// the sender. Either may come first, and either may never come.

import { LruMap } from "../../core/lru-map.js";

/** @template Partner */
export class LivePairs {
  #LIFETIME_MS = 5000;
  #MAX_COPIES = 20;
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
   * @param {string} text
   * @returns {Partner | undefined} The latest one with these words.
   */
  claim(text) {
    const key = this.#keyOf(text);
    const copies = this.#waiting.get(key);
    const latest = copies?.pop();
    if (copies?.length === 0) this.#waiting.delete(key);
    return latest && performance.now() - latest.since < this.#LIFETIME_MS ? latest.partner : undefined;
  }

  /**
   * The overlay draws emotes as pictures, which need not carry their names.
   * @param {string} text
   */
  #keyOf(text) {
    return text.replace(/\[[^[\]]{1,20}\]|\s/g, "") || text;
  }
}
