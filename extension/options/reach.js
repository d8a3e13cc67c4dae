// How much of the chosen bilibili page a rule would hide, or allow.

import { askDaemon } from "../ui/daemon.js";
import { make, say } from "../ui/dom.js";
import { chosenPage } from "./chosen-page.js";

/**
 * @typedef {import("../ui/daemon.js").Draft} Draft
 * @typedef {{count: number, total: number, examples: string[], problem: string | null}} Reach
 */

// Beyond this share of a page, a rule most likely hides harmless lines.
const WIDE = 0.05;

/**
 * A rule that is switched off is tried as if it were on.
 * @param {Draft[]} drafts
 * @returns {Promise<{total: number, matched: number, reaches: Reach[]}>}
 */
export async function measureReach(drafts) {
  const rules = drafts.map(({ action, type, pattern, surfaces, origin }) => ({
    action,
    type,
    pattern,
    surfaces,
    origin,
  }));
  const items = (await chosenPage.allLines()).map(({ text, kind, sender }) => ({ text, kind, sender }));
  /** @type {{total: number, matched: number, rules: Omit<Reach, "total">[]}} */
  const { total, matched, rules: each } = await askDaemon("/v1/rules/preview", { json: { rules, items } });
  return { total, matched, reaches: each.map((reach) => ({ ...reach, total })) };
}

/**
 * @param {number} count
 * @param {number} total
 */
function share(count, total) {
  const percent = new Intl.NumberFormat(say("language"), { style: "percent", maximumSignificantDigits: 2 });
  return percent.format(count / total);
}

/**
 * @param {number} matched
 * @param {number} total
 */
export function jointReach(matched, total) {
  return total === 0 ? say("reach_noPage") : say("reach_together", matched, total, share(matched, total));
}

/**
 * @param {Draft["action"]} action
 * @param {Reach} reach
 */
export function reachView(action, { count, total, examples, problem }) {
  const view = make("div", { className: "reach" });
  if (problem) {
    view.append(make("p", { className: "warning" }, say(`skip_${problem}`) || problem));
  } else if (count === 0) {
    view.append(make("p", { className: "quiet" }, say(total === 0 ? "reach_noPage" : "reach_none", total)));
  } else {
    const className = action === "block" && count / total > WIDE ? "warning" : "";
    const lines = examples.map((text) => make("span", { title: text }, text));
    view.append(
      make("p", { className }, say(`reach_${action}`, count, total, share(count, total))),
      make("p", { className: "examples" }, ...lines),
    );
  }
  return view;
}
