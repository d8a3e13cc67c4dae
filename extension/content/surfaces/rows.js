// Makes a surface of plain rows, each with one line that folds when it is flagged.

import { site } from "../../shared/site.js";
import { CheckQueue } from "../core/check-queue.js";
import { elements } from "../core/elements.js";
import { describe } from "../core/line.js";
import { asId, asLinks, asName } from "../core/page-facts.js";
import { hiddenAmong } from "../core/record.js";
import { LineTracker } from "../core/tracker.js";
import { verdicts } from "../core/verdicts.js";
import { workerLink } from "../core/worker-link.js";
import { folds } from "../widgets/folds.js";
import { picker } from "../widgets/picker.js";

/** @import { Kind } from "../../shared/messages.js" */
/** @import { PageSurface } from "../core/record.js" */

/**
 * @typedef {object} RowParts
 * @property {Node | null} contents
 * @property {unknown} [uid]
 * @property {unknown} [name]
 * @property {number} [level]
 * @property {string[]} [links]
 * @property {Node | null} [parent] The contents of the row that it answers.
 */

/**
 * @param {object} rows
 * @param {Kind} rows.kind
 * @param {string} rows.selector
 * @param {(row: Element) => RowParts} rows.read
 * @returns {PageSurface}
 */
export function rowSurface({ kind, selector, read }) {
  const tracker = new LineTracker(new CheckQueue(() => null), (row, line) => {
    const [reason] = verdicts.reasonsFor(line);
    if (!line || !reason) folds.unfold(row);
    else if (workerLink.settings?.comments === "remove") folds.unfold(row, "removed");
    else folds.fold(row, { line, reason, label: "page_folded" });
  });

  /** @param {Element} row */
  function review(row) {
    const { contents, uid, name, level, links, parent } = read(row);
    const [text, sender] = [elements.textOf(contents), asId(uid) ?? undefined];
    const earlier = tracker.lineOf(row);
    const line = earlier?.text === text && earlier.sender === sender ? earlier : { kind, text, sender };
    describe(line, {
      author: { name: asName(name) || undefined, level },
      links: asLinks(links),
      parent: elements.textOf(parent) || undefined,
    });
    tracker.show(row, text ? line : null);
    verdicts.emit("change");
  }

  return {
    kind,
    start() {
      elements.watch(selector, review, site.lineAttributes);
      picker.addRows(tracker);
    },
    tally() {
      const lines = tracker.lines();
      return { isSeen: lines.length > 0, total: lines.length, hidden: hiddenAmong(lines), items: lines };
    },
  };
}
