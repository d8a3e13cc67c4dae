// A line of the page, and what is known about it.

/** @import { Finding, Item, Verdict } from "../../shared/messages.js" */

/**
 * @typedef {object} LineState
 * @property {Verdict} [verdict]
 * @property {string} [stamp] Names the revision and the page under which the verdict was given.
 * @property {boolean} [provisional] The large model has yet to answer.
 * @property {boolean} [tentative] Stands in for a line whose sender may still turn up.
 * @property {boolean} [own] Whether the viewer sent it, where neither its sender nor its words can tell.
 * @property {import("./check-queue.js").CheckQueue} [queue] Judges it in place of its tracker's own.
 *
 * @typedef {Item & LineState} Line
 */

/**
 * What the daemon is told of a line.
 * @param {Line} line
 * @returns {Item}
 */
export function itemOf({ text, kind, id, time, sender, author, parent, pinned, links }) {
  return { text, kind, id, time, sender, author, parent, pinned, links };
}

/**
 * The site draws a comment's parts one after another, so its context may come after its verdict.
 * @param {Line} line
 * @param {Pick<Item, "author" | "parent" | "pinned" | "links">} context
 */
export function describe(line, context) {
  const before = JSON.stringify(itemOf(line));
  Object.assign(line, context);
  if (JSON.stringify(itemOf(line)) !== before) line.stamp = undefined;
}

/**
 * A later verdict replaces an earlier one, but for pardons: copies of a text look alike on screen,
 * so a pardon for one must hold for all.
 * @param {Line} line
 * @param {Verdict} verdict
 * @param {{stamp: string | undefined, provisional: boolean}} standing
 */
export function adoptVerdict(line, verdict, { stamp, provisional }) {
  const earlier = line.verdict;
  const sameStamp = line.stamp === stamp;
  const keepsFinal = sameStamp && provisional && !line.provisional;
  const [kept, other] = keepsFinal && earlier ? [earlier, verdict] : [verdict, earlier];
  const junk = other?.findings.find(({ category }) => category === "junk");
  /** @param {Finding} finding */
  const isPardoned = ({ category, source, level }) =>
    category === "junk" && source === junk?.source && level < junk.level;
  const stillHolding = sameStamp ? earlier : undefined;
  line.verdict = {
    ...kept,
    findings: kept.findings.map((finding) => (junk && isPardoned(finding) ? junk : finding)),
    own: verdict.own ?? stillHolding?.own,
    allowed_by: verdict.allowed_by ?? stillHolding?.allowed_by,
  };
  line.stamp = stamp;
  line.provisional = provisional && !keepsFinal;
}
