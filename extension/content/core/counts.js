// The one count of a frame's hidden lines, which the toolbar's badge and the popup both show.

/** @import { Kind, PageReport } from "../../shared/messages.js" */
/** @import { Tally } from "./record.js" */

/**
 * @param {(Pick<Tally, "hidden" | "unlisted"> & {kind: Kind})[]} tallies
 * @returns {Pick<PageReport, "count" | "hidden" | "hiddenOn" | "restorable">}
 */
export function countHidden(tallies) {
  /** @type {ReturnType<typeof countHidden>} */
  const counts = { count: 0, hidden: {}, hiddenOn: {}, restorable: 0 };
  /** @type {(kind: Kind, category: string | undefined, lines: number) => void} */
  const add = (kind, category, lines) => {
    counts.count += lines;
    counts.hiddenOn[kind] = (counts.hiddenOn[kind] ?? 0) + lines;
    if (category) counts.hidden[category] = (counts.hidden[category] ?? 0) + lines;
    else counts.restorable += lines;
  };
  for (const { kind, hidden, unlisted = {} } of tallies) {
    for (const { reason } of hidden) add(kind, reason?.category, 1);
    for (const [category, lines] of Object.entries(unlisted)) add(kind, category, lines);
  }
  return counts;
}
