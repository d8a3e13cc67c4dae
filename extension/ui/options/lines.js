// Sorts a page's lines into the lists that show them.

/** @import { Item, LineList } from "../../shared/messages.js" */

/** @typedef {Item & {name?: string, hidden?: boolean}} PageLine */

const KINDS = ["danmaku", "live", "comment"];

/**
 * What the viewer's rules read of a line.
 * @param {PageLine} line
 */
export function itemOf({ text, kind, sender, name }) {
  return { text, kind, sender, author: name ? { name } : undefined };
}

/**
 * Danmaku by their time in the video, live chat newest first, comments as on the page.
 * @template {Item} T
 * @param {T[]} lines
 */
export function inListOrder(lines) {
  const byKind = Map.groupBy(lines, ({ kind }) => /** @type {string} */ (kind));
  byKind.get("danmaku")?.sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  byKind.get("live")?.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  return KINDS.flatMap((kind) => byKind.get(kind) ?? []);
}

/**
 * @template {PageLine} T
 * @param {T[]} lines
 * @param {(line: T) => string} keyOf
 * @returns {{line: T, copies: number}[]} The first of each set of copies, with a sender if all share one.
 */
export function foldCopies(lines, keyOf) {
  return [...Map.groupBy(lines, keyOf).values()].map((same) => {
    const first = /** @type {T} */ (same[0]);
    const oneSender = same.every(({ sender }) => sender === first.sender);
    const line = oneSender ? first : { ...first, name: undefined, sender: undefined };
    return { line, copies: same.length };
  });
}

/**
 * A danmaku on the screen is judged once more, without its time, and the daemon lists that too.
 * @param {Item[]} items
 */
function withoutEchoes(items) {
  const isEcho = (/** @type {Item} */ { time }) => typeof time !== "number";
  const texts = new Set(items.filter((item) => !isEcho(item)).map(({ text }) => text.trim()));
  return items.filter((item) => !isEcho(item) || (!texts.has(item.text) && texts.add(item.text)));
}

/**
 * @param {Item[]} danmaku As the daemon keeps them.
 * @param {LineList[]} frames The tab's other lines, and its word on which danmaku are hidden or merged.
 * @returns {PageLine[]}
 */
export function pageLines(danmaku, frames) {
  const ids = new Set(frames.flatMap(({ hiddenIds = [] }) => hiddenIds));
  const texts = new Set(frames.flatMap(({ hiddenTexts = [] }) => hiddenTexts));
  const marked = withoutEchoes(danmaku).map((item) => ({
    ...item,
    hidden: ids.has(`${item.id}`) || texts.has(item.text),
  }));
  return [...marked, ...frames.flatMap(({ items }) => items)];
}

/** @param {Item} line */
const keyOf = ({ sender, text }) => `${sender} ${text}`;

/**
 * Leaves out the live lines that came since `shown` was drawn, which would push its rows down.
 * @template {Item} T
 * @param {T[]} lines
 * @param {Item[]} shown
 */
export function withoutArrivals(lines, shown) {
  const live = shown.filter(({ kind }) => kind === "live");
  if (live.length === 0) return lines;
  const newest = live.reduce((latest, { time = 0 }) => Math.max(latest, time), 0);
  const lastShown = Map.groupBy(
    live.filter(({ time }) => time === newest),
    keyOf,
  );
  return lines.filter((line) => {
    const { kind, time = 0 } = line;
    return kind !== "live" || time < newest || (time === newest && lastShown.get(keyOf(line))?.pop());
  });
}
