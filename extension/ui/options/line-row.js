// What the lists of hidden and of visible lines have in common.

import { button, make, say } from "../dom.js";
import { chosenPage } from "./chosen-page.js";

/** @import { Item } from "../../shared/messages.js" */

/** @typedef {Item & {name?: string}} PageLine */

/** @param {number} seconds */
export function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (/** @type {number | undefined} */ number) => `${number}`.padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
}

/**
 * Danmaku by their place in the video; other lines after them, in the order they came.
 * @param {Item} a
 * @param {Item} b
 */
export function inPageOrder(a, b) {
  const place = (/** @type {Item} */ { kind, time }) =>
    kind === "danmaku" ? (time ?? 0) : Number.MAX_SAFE_INTEGER;
  return place(a) - place(b);
}

/**
 * @template {PageLine} T
 * @param {T[]} lines
 * @param {(line: T) => string} keyOf
 * @returns {{line: T, copies: number}[]} The first of each set of copies.
 */
export function foldCopies(lines, keyOf) {
  return [...Map.groupBy(lines, keyOf).values()].map((same) => {
    const first = /** @type {T} */ (same[0]);
    const oneSender = same.every(({ sender }) => sender === first.sender);
    return { line: oneSender ? first : { ...first, name: undefined }, copies: same.length };
  });
}

/** @param {PageLine} line */
function when({ kind, time }) {
  if (typeof time !== "number") return make("span", { className: "when" });
  if (kind === "danmaku") {
    const jump = button(clock(time), () => chosenPage.watchFrom(time), "when link");
    return Object.assign(jump, {
      title: say("watchFrom", clock(time)),
      ariaLabel: say("watchFrom", clock(time)),
    });
  }
  const timeOfDay = new Date(time * 1000).toLocaleTimeString(say("language"), {
    timeStyle: "short",
    hourCycle: "h23",
  });
  return make("span", { className: "when quiet" }, timeOfDay);
}

/**
 * @param {{line: PageLine, copies: number}} entry
 * @param {object} parts
 * @param {(Node | string)[]} parts.text
 * @param {Node[]} [parts.tags]
 * @param {(string | false)[]} [parts.details]
 * @param {HTMLButtonElement | false} parts.action
 */
export function lineRow({ line, copies }, { text, tags = [], details = [], action }) {
  const facts = [say(`surface_${line.kind}`), copies > 1 && say("copies", copies), line.name, ...details];
  if (action) action.ariaDescription = line.text;
  return make(
    "li",
    {},
    when(line),
    make(
      "div",
      { className: "grow" },
      make("p", { className: "text" }, ...text),
      make("p", { className: "facts" }, ...tags, ...facts.map((fact) => fact && make("span", {}, fact))),
    ),
    action,
  );
}
