// Turns a click on a line in the page into a rule, and takes that back.

import { call } from "./daemon.js";
import { linesOf } from "./judging.js";
import { loadSettings } from "./settings.js";

/** @import { Correction, Outcome, RuleChange } from "../shared/messages.js" */

const SECONDS_ON_SCREEN = 20;

/**
 * An element does not say who sent it, but the daemon has seen the reply that it came in.
 * @param {Correction} correction
 * @returns {Promise<string | undefined>} Nothing unless it can have been only one person.
 */
async function danmakuSender({ line, stream }) {
  const now = line.time ?? 0;
  const onScreen = (stream ? await linesOf(stream) : []).filter(
    ({ text, time = 0 }) => text.trim() === line.text && time < now + 1 && time > now - SECONDS_ON_SCREEN,
  );
  const [sender, ...others] = new Set(onScreen.map((item) => item.sender));
  return others.length === 0 && sender !== "0" ? sender : undefined;
}

/** @param {Correction} correction */
async function draftFor(correction) {
  const { action, line } = correction;
  if (action !== "block-sender") {
    return { action: action === "allow-line" ? "allow" : "block", type: "like", pattern: line.text };
  }
  const isDanmaku = line.kind === "danmaku";
  const pattern = isDanmaku ? await danmakuSender(correction) : line.sender;
  // A hash means nothing to the viewer, so the rule is listed under the line that caused it.
  const note = isDanmaku ? [...line.text].slice(0, 40).join("") : line.name;
  return pattern ? { action: "block", type: isDanmaku ? "sender" : "user", pattern, note } : null;
}

/**
 * @param {Correction} correction
 * @returns {Promise<Outcome>}
 */
export async function correct(correction) {
  const draft = await draftFor(correction);
  if (!draft) return { result: "no-sender", settings: await loadSettings() };
  /** @type {{rules: {id: number}[]}} */
  const earlier = await call("/v1/rules");
  const rules = [{ ...draft, origin: "correction" }];
  const { added, replaced, skipped } = await call("/v1/rules", { json: { rules } });
  const settings = await loadSettings();
  if (added.length === 0) return { result: skipped[0]?.code === "duplicate" ? "known" : "refused", settings };
  // Asking for a rule that was switched off switches it on, and Undo has to put that one back.
  replaced.push(...earlier.rules.filter(({ id }) => id === added[0].id));
  return { result: "done", change: { added: added[0].id, replaced }, settings };
}

/**
 * @param {RuleChange} change
 * @returns {Promise<Outcome>}
 */
export async function undo({ added, replaced }) {
  await call("/v1/rules/remove", { json: { ids: [added] } });
  if (replaced.length > 0) await call("/v1/rules", { json: { rules: replaced } });
  return { result: "done", settings: await loadSettings() };
}
