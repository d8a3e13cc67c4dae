// What the lists of a page's lines have in common.

import { button, make, say } from "../dom.js";
import { chosenPage } from "./chosen-page.js";

/** @import { PageLine } from "./lines.js" */

/** @param {number} seconds */
export function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const padded = (/** @type {number | undefined} */ number) => `${number}`.padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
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
 * @param {(HTMLButtonElement | false | null | undefined)[]} [parts.actions]
 */
export function lineRow({ line, copies }, { text, tags = [], details = [], actions = [] }) {
  const facts = [say(`surface_${line.kind}`), copies > 1 && say("copies", copies), line.name, ...details];
  for (const action of actions) if (action) action.ariaDescription = line.text;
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
    ...actions,
  );
}
