// The one count of a frame's hidden lines, which the toolbar's badge and the popup both show.

/** @import { Kind, PageReport } from "../../shared/messages.js" */
/** @import { Tally } from "./record.js" */

/**
 * @param {(Pick<Tally, "hidden" | "unlisted"> & {kind: Kind})[]} tallies
 * @returns {Pick<PageReport, "count" | "merged" | "hidden" | "hiddenOn" | "restorable">}
 */
export function countHidden(tallies) {
  /** @type {ReturnType<typeof countHidden>} */
  const counts = { count: 0, merged: 0, hidden: {}, hiddenOn: {}, restorable: 0 };
  /** @type {(kind: Kind, category: string | undefined, lines: number) => void} */
  const add = (kind, category, lines) => {
    counts.count += lines;
    counts.hiddenOn[kind] = (counts.hiddenOn[kind] ?? 0) + lines;
    if (category) counts.hidden[category] = (counts.hidden[category] ?? 0) + lines;
    else counts.restorable += lines;
  };
  for (const { kind, hidden, unlisted = {} } of tallies) {
    for (const { reason, merged } of hidden) {
      if (merged) counts.merged += 1;
      else add(kind, reason?.category, 1);
    }
    const { repeat = 0, ...others } = unlisted;
    counts.merged += repeat;
    for (const [category, lines] of Object.entries(others)) add(kind, category, lines);
  }
  return counts;
}
