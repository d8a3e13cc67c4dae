// How much of the chosen bilibili page a rule would hide, or allow, as the daemon works it out.

import { describeObstacles } from "../../shared/obstacles.js";
import { askDaemon } from "../daemon.js";
import { make, say } from "../dom.js";
import { chosenPage } from "./chosen-page.js";
import { itemOf } from "./lines.js";
import { skipReason } from "./skipped.js";

/** @import { Settings } from "../../shared/messages.js" */
/** @import { Obstacle } from "../../shared/obstacles.js" */
/** @import { Draft, Rule } from "../daemon.js" */
/** @import { PageLine } from "./lines.js" */

/**
 * @typedef {{total: number, untried: number, obstacles: Obstacle[]}} Coverage `total`: the lines tried.
 *
 * @typedef {object} Counts
 * @property {number} count
 * @property {number} spared Matched, but allowed or the viewer's own.
 * @property {number} inactive Matched, but shown because of the obstacles.
 * @property {string[]} examples
 * @property {string | null} problem
 *
 * @typedef {Coverage & Counts} Reach
 * @typedef {Coverage & {matched: number, rules: Counts[]}} Preview
 */

// Beyond this share of a page, a rule most likely hides harmless lines.
const WIDE = 0.05;

/** Sends "change" when figures that were measured earlier may no longer hold. */
export const reachBasis = new (class extends EventTarget {
  #basis = "";

  /**
   * @param {Settings} settings
   * @param {Iterable<Rule>} rules
   */
  update({ enabled, levels, surfaces, overrides }, rules) {
    const allowing = [...rules].filter((rule) => rule.action === "allow" && rule.enabled);
    const basis = JSON.stringify([chosenPage.identity, enabled, levels, surfaces, overrides, allowing]);
    if (basis === this.#basis) return;
    this.#basis = basis;
    this.dispatchEvent(new Event("change"));
  }
})();

/** @param {PageLine[]} [lines] By default all of the chosen page's. */
export async function linesToTry(lines) {
  return { items: (lines ?? (await chosenPage.allLines())).map(itemOf), context: chosenPage.context };
}

/** @param {Preview} preview */
export function reachesIn({ total, untried, obstacles, rules }) {
  return rules.map((counts) => ({ ...counts, total, untried, obstacles }));
}

/**
 * A rule that is switched off is tried as if it were on.
 * @param {Draft[]} drafts
 * @param {PageLine[]} [lines]
 * @returns {Promise<Preview & {reaches: Reach[]}>}
 */
export async function measureReach(drafts, lines) {
  // With `created`, a saved regex is tried as it was saved, and not translated anew.
  const rules = drafts.map(({ action, type, pattern, surfaces, origin, created }) => ({
    action,
    type,
    pattern,
    surfaces,
    origin,
    created,
  }));
  /** @type {Preview} */
  const preview = await askDaemon("/v1/rules/preview", { json: { rules, ...(await linesToTry(lines)) } });
  return { ...preview, reaches: reachesIn(preview) };
}

/** @param {Reach} reach A slow regex is safe to save: it only skips the lines that take too long. */
export const isRefused = ({ problem }) => problem !== null && problem !== "too_slow";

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

/** @param {Preview} preview */
export function jointReach(preview) {
  const { matched, total, obstacles } = preview;
  const figures = total > 0 ? say("reach_together", matched, total, share(matched, total)) : "";
  return [describeObstacles(obstacles), figures, caveat(preview)].filter(Boolean).join(" ");
}

/** @type {(className: string, text: string) => HTMLElement} */
const note = (className, text) => make("p", { className }, text);

/** @param {string[]} texts */
export function exampleChips(texts) {
  return make("p", { className: "examples" }, ...texts.map((text) => make("span", { title: text }, text)));
}

/**
 * @param {Draft["action"]} action
 * @param {Reach} reach
 */
export function reachView(action, reach) {
  const { count, spared, inactive, total, untried, examples, problem, obstacles } = reach;
  const problemNote = problem && note("warning", skipReason({ code: problem, reason: problem }));
  if (isRefused(reach)) return make("div", { className: "reach" }, problemNote);
  const isWide = action === "block" && count / total > WIDE;
  return make(
    "div",
    { className: "reach" },
    count > 0 && note(isWide ? "warning" : "", say(`reach_${action}`, count, total, share(count, total))),
    count > 0 && exampleChips(examples),
    count + spared + inactive === 0 && total > 0 && note("quiet", say("reach_none", total)),
    spared > 0 && note("quiet", say("reach_spared", spared)),
    inactive > 0 && note("warning", say("reach_inactive", inactive, describeObstacles(obstacles))),
    problemNote,
    caveat(reach) && note(untried > 0 ? "warning" : "quiet", caveat(reach)),
  );
}
