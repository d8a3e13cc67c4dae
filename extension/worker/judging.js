// Asks the daemon about a tab's lines and danmaku replies.

import { call } from "./daemon.js";
import { DaemonError } from "./http.js";
import { loadSettings, settingsAt } from "./settings.js";

/** @import { ForgottenHandle } from "../shared/messages.js" */

/**
 * @import {
 *   Context, Item, Judgement, ReplyJudgement, ReplyRequest, Settings, Verdict
 * } from "../shared/messages.js"
 */

/** @param {string} base64 */
function fromBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  // Uint8Array.from with a callback is many times slower, and Uint8Array.fromBase64 too new.
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/**
 * @template {{verdicts: (Verdict & {scores?: unknown})[], pending?: string[], revision: number}} Answer
 * @param {Answer} answer
 */
async function forTab(answer) {
  for (const verdict of answer.verdicts) {
    // The tab has no use for them, and there can be thousands of verdicts.
    verdict.scores = undefined;
    if (verdict.sender === "0") verdict.sender = undefined;
  }
  return { ...answer, pending: answer.pending ?? [], settings: await settingsAt(answer.revision) };
}

/**
 * The danmaku of a stream's replies. The daemon also lists the bare texts of elements, which have no time.
 * @param {string} stream
 * @returns {Promise<Item[]>}
 */
export async function linesOf(stream) {
  /** @type {{items: Item[]}} */
  const { items } = await call(`/v1/lines?${new URLSearchParams({ stream })}`);
  return items.filter(({ time }) => typeof time === "number");
}

/**
 * @param {ReplyRequest} request
 * @returns {Promise<ReplyJudgement | ForgottenHandle>}
 */
export async function judgeReply({ context, hurry, edits, body, handle }) {
  const fields = { ...context, hurry, edits, keep: true, ...(handle && { handle }) };
  const query = new URLSearchParams(Object.entries(fields).map(([name, value]) => [name, `${value}`]));
  const bytes = typeof body === "string" ? fromBase64(body) : body;
  try {
    const answer = await call(`/v1/segment?${query}`, { method: "POST", bytes });
    return forTab({ handle, ...answer, context });
  } catch (error) {
    if (!(error instanceof DaemonError) || error.code !== "unknown_handle") throw error;
    return { isForgotten: true, settings: await loadSettings() };
  }
}

/**
 * @param {{context: Context, items: Item[], hurry: boolean}} request
 * @returns {Promise<Judgement>}
 */
export async function judgeLines({ context, items, hurry }) {
  return forTab(await call("/v1/check", { json: { items, context: { ...context, hurry } } }));
}
