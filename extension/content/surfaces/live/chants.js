// A live room's chants: how many lines each has, and which element stands for it.

import { LruMap } from "../../core/lru-map.js";

/** @import { Line } from "../../core/line.js" */

const MAX_CHANTS = 2000;

/** @param {Line} line */
const firstOf = ({ id, verdict }) => `${verdict?.merged_into ?? id}`;

/** Each change of settings has the daemon count afresh, so counts are kept apart by their stamps. */
export class ChantCounts {
  /** @type {LruMap<string, number>} */
  #totals = new LruMap(MAX_CHANTS);

  /** @param {Line} line Has a new verdict. Answers can overtake each other. */
  note(line) {
    const total = line.verdict?.merged_count ?? line.verdict?.count ?? 1;
    if (total > this.of(line)) this.#totals.set(`${line.stamp} ${firstOf(line)}`, total);
  }

  /** @param {Line} line */
  of(line) {
    return this.#totals.get(`${line.stamp} ${firstOf(line)}`) ?? 1;
  }
}

/**
 * The site drops old rows and skips lines on the overlay, so a chant's first line may not be there.
 * A copy then takes its place.
 * @template Slot One showing of a line on one element.
 */
export class StandIns {
  #isThere;
  /** @type {LruMap<string, Slot>} */
  #slots = new LruMap(MAX_CHANTS);

  /** @param {(slot: Slot) => boolean} isThere */
  constructor(isThere) {
    this.#isThere = isThere;
  }

  /**
   * @param {Slot} slot
   * @param {Line} line
   * @param {boolean} mayTakeOver
   * @returns {boolean} Whether it stands for the line's chant. A line that is no copy stands for itself.
   */
  settle(slot, line, mayTakeOver) {
    const first = firstOf(line);
    const holder = this.#slots.get(first);
    if (holder === slot) return true;
    const stands = first === line.id || (mayTakeOver && !(holder && this.#isThere(holder)));
    if (stands) this.#slots.set(first, slot);
    return stands;
  }
}
