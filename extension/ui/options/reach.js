// How much of the chosen bilibili page a rule would hide, or allow.

import { askDaemon } from "../daemon.js";
import { make, say } from "../dom.js";
import { chosenPage } from "./chosen-page.js";

/**
 * @typedef {import("../daemon.js").Draft} Draft
 * @typedef {{total: number, untried: number}} Coverage `total` has only the lines that were tried.
 * @typedef {Coverage & {count: number, examples: string[], problem: string | null}} Reach
 */

// Beyond this share of a page, a rule most likely hides harmless lines.
const WIDE = 0.05;

/**
 * A rule that is switched off is tried as if it were on.
 * @param {Draft[]} drafts
 * @returns {Promise<Coverage & {matched: number, reaches: Reach[]}>}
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
  /** @type {Coverage & {matched: number, rules: Omit<Reach, keyof Coverage>[]}} */
  const answer = await askDaemon("/v1/rules/preview", { json: { rules, items } });
  const { total, untried, matched } = answer;
  return { total, untried, matched, reaches: answer.rules.map((reach) => ({ ...reach, total, untried })) };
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
 * Why there are no figures, or why they are not the whole page's. Empty when they are.
 * @param {Coverage} coverage
 */
export function caveat({ total, untried }) {
  if (total === 0) return say(untried > 0 ? "reach_untried" : "reach_noPage");
  return untried > 0 ? say("reach_partial", untried) : "";
}

/** @param {Coverage & {matched: number}} measured */
export function jointReach(measured) {
  const { matched, total } = measured;
  const figures = total > 0 ? say("reach_together", matched, total, share(matched, total)) : "";
  return `${figures} ${caveat(measured)}`.trim();
}

/**
 * @param {Draft["action"]} action
 * @param {Reach} reach
 */
export function reachView(action, { count, total, untried, examples, problem }) {
  const view = make("div", { className: "reach" });
  if (problem) {
    view.append(make("p", { className: "warning" }, say(`skip_${problem}`) || problem));
    return view;
  }
  if (count > 0) {
    const className = action === "block" && count / total > WIDE ? "warning" : "";
    const lines = examples.map((text) => make("span", { title: text }, text));
    view.append(
      make("p", { className }, say(`reach_${action}`, count, total, share(count, total))),
      make("p", { className: "examples" }, ...lines),
    );
  } else if (total > 0) {
    view.append(make("p", { className: "quiet" }, say("reach_none", total)));
  }
  const note = caveat({ total, untried });
  if (note) view.append(make("p", { className: untried > 0 ? "warning" : "quiet" }, note));
  return view;
}
