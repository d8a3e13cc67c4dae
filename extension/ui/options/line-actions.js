// Makes rules from a line of the page, and says what they did to it.

import { describeEffect, fixLabel } from "../../shared/obstacles.js";
import { Refusal, SURFACES } from "../daemon.js";
import { say } from "../dom.js";
import { shortName } from "../finding.js";
import { chosenPage } from "./chosen-page.js";
import { undoHistory } from "./history.js";
import { itemOf } from "./lines.js";
import { removeObstacles } from "./obstacles.js";
import { personOf } from "./people.js";
import { changedAnything, removeRules, savedRules, saveRules, takeBack } from "./saved-rules.js";
import { skipReason } from "./skipped.js";
import { suggestionFrom } from "./suggestions.js";
import { announce } from "./toast.js";

/** @import { Draft, Rule } from "../daemon.js" */
/** @import { PageLine } from "./lines.js" */

/** Sends "acted", with the draft and its line as `detail`, whenever one of these has been saved. */
export const lineActions = new EventTarget();

/**
 * @param {Draft} draft
 * @param {PageLine} line
 * @param {{done: string, label: string}} words
 * @param {boolean} isAfterFix The rule is saved already, and the latest step is the fix.
 */
function saveFor(draft, line, words, isAfterFix = false) {
  return undoHistory.perform(async (record) => {
    const addition = await saveRules({ rules: [draft], item: itemOf(line), context: chosenPage.context });
    const { effect, skipped } = addition;
    if (!effect) throw new Refusal(skipped.map(skipReason).join());
    const isNew = changedAnything(addition);
    if (isNew) record({ label: words.label, undo: () => takeBack(addition) });

    const label = fixLabel(effect.obstacles);
    const act = () => removeObstacles(effect.obstacles).then(() => saveFor(draft, line, words, true));
    const addOffer = announce(describeEffect(effect, words.done), {
      canUndo: isNew || isAfterFix,
      offer: label ? { label, act } : undefined,
    });
    lineActions.dispatchEvent(new CustomEvent("acted", { detail: { draft, line } }));
    return { rule: effect.applies ? addition.added[0] : undefined, addOffer };
  });
}

/**
 * @param {Pick<Draft, "action" | "type" | "pattern"> & Partial<Draft>} fields
 * @returns {Draft}
 */
const correction = (fields) => ({ surfaces: SURFACES, enabled: true, origin: "correction", ...fields });

/** @param {PageLine} line */
export async function allowLike(line) {
  const draft = correction({ action: "allow", type: "like", pattern: line.text });
  await saveFor(draft, line, { done: say("likeAllowed"), label: say("step_allowLike", shortName(draft)) });
}

/** @param {PageLine} line */
export async function hideLike(line) {
  const draft = correction({ action: "block", type: "like", pattern: line.text });
  const words = { done: say("likeHidden"), label: say("step_hideLike", shortName(draft)) };
  const { rule, addOffer } = await saveFor(draft, line, words);
  const phrase = rule && (await suggestionFrom(rule));
  if (phrase) addOffer({ label: say("seeSuggestion", phrase), act: () => (location.hash = "rules") });
}

/** @param {PageLine} line Has a sender. */
export async function blockSender(line) {
  const { kind, sender = "", name: person, text } = line;
  const type = kind === "danmaku" ? "sender" : "user";
  const draft = correction({ action: "block", type, pattern: sender, person, line: text });
  const name = shortName(draft);
  await saveFor(draft, line, { done: say("senderBlocked", name), label: say("step_block", name) });
}

/** @param {Rule} rule Takes with it the other rules that block the same person. */
export function unblock(rule) {
  const person = personOf(rule);
  const rules = [...savedRules.rules.values()].filter(
    (other) => other.action === "block" && personOf(other) === person,
  );
  const name = shortName(rule);
  return removeRules(rules, { done: say("unblocked", name), label: say("step_unblock", name) });
}
