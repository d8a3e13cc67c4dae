// The latest lines that a live room has hidden, and a count of the older ones.

/** @import { Line } from "../../core/line.js" */

export class HiddenLog {
  #capacity;
  #categoryOf;
  /** @type {Set<Line>} Oldest first. */
  lines = new Set();
  /** @type {Record<string, number>} By category. */
  older = {};

  /**
   * @param {number} capacity
   * @param {(line: Line) => string | undefined} categoryOf Why it is hidden now, if it is.
   */
  constructor(capacity, categoryOf) {
    this.#capacity = capacity;
    this.#categoryOf = categoryOf;
  }

  /** @param {Line} line */
  add(line) {
    this.lines.add(line);
    const [oldest] = this.lines;
    if (!oldest || this.lines.size <= this.#capacity) return;
    this.lines.delete(oldest);
    const category = this.#categoryOf(oldest);
    if (category) this.older[category] = (this.older[category] ?? 0) + 1;
  }
}
