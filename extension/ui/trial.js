// Lets the viewer try a line, and shows what the daemon makes of it.

import { Policy } from "../shared/policy.js";
import { categoryName } from "./categories.js";
import { askDaemon, Refusal } from "./daemon.js";
import { find, make, say } from "./dom.js";
import { findingDetail, markedText } from "./finding.js";

/** @import { Settings, Verdict } from "../shared/messages.js" */

/**
 * What the viewer may have overlooked, if they expected the line to be hidden.
 * @param {Verdict} verdict
 * @param {Settings} settings
 */
function whyShown({ findings, allowed_by: allowedBy }, { enabled }) {
  const finding = findings.find(({ opinion }) => opinion);
  if (!enabled) return say("trial_paused");
  if (allowedBy !== undefined) return say("page_allowedNote");
  return finding ? say("trial_atLevel", categoryName(finding.category), say(`level${finding.level}`)) : "";
}

/**
 * @param {Verdict} verdict
 * @param {Settings} settings
 */
function describe(verdict, settings) {
  const { text, hide } = verdict;
  const reasons = hide ? new Policy(settings).reasons(verdict, "danmaku") : [];
  return [
    make("strong", {}, say(hide ? "guide_hidden" : "guide_shown")),
    make("span", {}, ...markedText(text, reasons)),
    ...reasons.flatMap((finding) => [
      make("span", { className: "tag" }, categoryName(finding.category)),
      make("span", { className: "quiet" }, findingDetail(text, finding, new Map())),
    ]),
    make("span", { className: "quiet" }, !hide && whyShown(verdict, settings)),
    make("span", { className: "quiet" }, verdict.truncated && say("truncated")),
  ];
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} result
 */
export function trialBox(form, result) {
  const input = find("input", HTMLInputElement, form);
  let tried = "";
  let latestTrial = 0;

  /** @param {string} text */
  async function judge(text) {
    const trial = ++latestTrial;
    tried = text;
    try {
      const { verdicts } = await askDaemon("/v1/check", { json: { items: [{ text }] } });
      const settings = await askDaemon("/v1/settings");
      if (trial === latestTrial) result.replaceChildren(...describe(verdicts[0], settings));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (trial === latestTrial) result.replaceChildren(error.message);
    }
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    void judge(input.value.toWellFormed());
  };
  return { repeat: () => tried && judge(tried) };
}
