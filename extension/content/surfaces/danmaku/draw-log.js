// Matches the lines that the player asked about with the elements that it then draws. That gives an element
// its line's id, and shows whether the player obeys our predicate, which is private to the site.

import { LruMap } from "../../core/lru-map.js";

const MAX_LINES = 1000;
// The player drops a line for which it finds no room, and its id must not pass to a later copy.
const LIFETIME_MS = 2000;
const FEWEST_LEAKS = 3;

export class DrawLog {
  /** @type {LruMap<string, {text: string, at: number}>} By id: let through, and not seen on screen yet. */
  #admitted = new LruMap(MAX_LINES);
  /** @type {LruMap<string, true>} */
  #refused = new LruMap(MAX_LINES);
  #leaks = 0;

  /** Once set it stays so. */
  isIgnored = false;

  /**
   * @param {string} id
   * @param {string} text
   * @param {number} now In milliseconds.
   */
  admit(id, text, now) {
    this.#admitted.set(id, { text, at: now });
  }

  /** @param {string} id */
  refuse(id) {
    this.#refused.set(id, true);
  }

  /**
   * @param {string} text Of an element that has just been drawn.
   * @param {number} now
   * @returns {string | undefined} The id of the earliest such line that was let through.
   */
  claim(text, now) {
    for (const [id, line] of this.#admitted) {
      const isExpired = now - line.at > LIFETIME_MS;
      if (isExpired || line.text === text) this.#admitted.delete(id);
      if (!isExpired && line.text === text) return id;
    }
    return undefined;
  }

  /** A line that should be withheld seems to be on screen. It may be a pushed one with the same words. */
  noteLeak() {
    this.#leaks += 1;
    this.isIgnored ||= this.#leaks >= FEWEST_LEAKS && 2 * this.#leaks > this.#refused.size;
  }
}
