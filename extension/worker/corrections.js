// Turns a click on a line in the page into a rule, and takes that back.

import { call } from "./daemon.js";
import { linesOf } from "./judging.js";
import { loadSettings } from "./settings.js";

/** @import { Correction, Item, Outcome, RuleChange } from "../shared/messages.js" */
/** @import { Effect, Obstacle } from "../shared/obstacles.js" */

const SECONDS_ON_SCREEN = 20;

/**
 * An element does not say who sent it, but the daemon has seen the reply that it came in.
 * @param {Correction} correction
 * @returns {Promise<string | undefined>} Nothing unless it can have been only one person.
 */
async function danmakuSender({ line, context: { stream } }) {
  const now = line.time ?? 0;
  const onScreen = (stream ? await linesOf(stream) : []).filter(
    ({ text, time = 0 }) => text.trim() === line.text && time < now + 1 && time > now - SECONDS_ON_SCREEN,
  );
  const [sender, ...others] = new Set(onScreen.map((item) => item.sender));
  return others.length === 0 && sender !== "0" ? sender : undefined;
}

/**
 * @param {Correction["action"]} action
 * @param {Item} line
 */
function draftFor(action, { text, kind, sender, author }) {
  if (action !== "block-sender") {
    return { action: action === "allow-line" ? "allow" : "block", type: "like", pattern: text };
  }
  // A hash or a uid means nothing to the viewer, so the rule keeps the name and the line that led to it.
  const type = kind === "danmaku" ? "sender" : "user";
  return sender && { action: "block", type, pattern: sender, person: author?.name, line: text };
}

/** @param {Obstacle[]} obstacles */
async function removeObstacles(obstacles) {
  for (const { fix } of obstacles) if (fix) await call("/v1/settings", { method: "PATCH", json: fix });
  const changes = obstacles.flatMap(({ rule }) => (rule ? { id: rule.id, enabled: false } : []));
  if (changes.length > 0) await call("/v1/rules", { json: { rules: [], changes } });
}

/**
 * A tab is told that an allow rule is in the way, and not what it says.
 * @param {Effect} effect
 * @returns {Effect}
 */
function forTab({ applies, obstacles }) {
  const told = obstacles.map(({ rule, ...obstacle }) => ({ ...obstacle, rule: rule && { id: rule.id } }));
  return { applies, obstacles: told };
}

/**
 * @param {Correction} correction
 * @returns {Promise<Outcome>}
 */
export async function correct(correction) {
  const { action, line, context, fix } = correction;
  const needsSender = action === "block-sender" && !line.sender && line.kind === "danmaku";
  const item = needsSender ? { ...line, sender: await danmakuSender(correction) } : line;
  const draft = draftFor(action, item);
  if (!draft) return { result: "no-sender", settings: await loadSettings() };

  const { uploader, series, viewer } = context;
  const rules = [{ ...draft, origin: "correction" }];
  const request = { rules, item, context: { uploader, series, viewer } };
  const { added, replaced, previous = [], skipped, ...answer } = await call("/v1/rules", { json: request });
  let effect = action === "allow-line" ? undefined : answer.effect;
  if (fix && effect && !effect.applies) {
    await removeObstacles(effect.obstacles);
    ({ effect } = await call("/v1/rules", { json: request }));
  }
  const outcome = { effect: effect && forTab(effect), settings: await loadSettings() };
  const isKnown = skipped[0]?.code === "duplicate";
  if (added.length === 0) return { result: isKnown ? "known" : "refused", ...outcome };
  // Asking for a rule that was switched off switches it on, and Undo has to put that one back.
  return { result: "done", change: { added: added[0].id, replaced: [...replaced, ...previous] }, ...outcome };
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
