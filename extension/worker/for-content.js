// What a content script may ask for: judgement, within its tab's allowance, and nothing else.

import { Allowance } from "./allowance.js";
import { call } from "./daemon.js";
import { loadSettings, settingsAt } from "./settings.js";

const MEGABYTE = 2 ** 20;
const replyMegabytes = new Allowance({ burst: 64, perSecond: 2 });
const smallRequests = new Allowance({ burst: 60, perSecond: 20 });

/** @param {string} base64 */
function fromBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  // Uint8Array.from with a callback is many times slower, and the player is waiting.
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/**
 * Leaves out what the tab has no use for: there can be thousands of verdicts.
 * @param {string} text
 * @param {Verdict} verdict
 * @returns {Verdict}
 */
function slim(text, { hide, findings }) {
  const essentials = findings.map(({ category, level, source }) => ({ category, level, source }));
  return { text, hide, findings: essentials };
}

/**
 * @param {string} stream
 * @param {string} base64
 * @returns {Promise<Judgement>}
 */
async function judgeReply(stream, base64) {
  /** @type {{remove: ByteRange[], verdicts: Verdict[], total: number, revision: number}} */
  const answer = await call(`/v1/segment?${new URLSearchParams({ stream })}`, { bytes: fromBase64(base64) });
  return {
    remove: answer.remove,
    // Trimmed, as the text of an element is.
    verdicts: answer.verdicts.map((verdict) => slim(verdict.text.trim(), verdict)),
    total: answer.total,
    settings: await settingsAt(answer.revision),
  };
}

/**
 * @param {string | null} stream
 * @param {string[]} texts
 * @returns {Promise<Judgement>}
 */
async function judgeTexts(stream, texts) {
  const json = { items: texts.map((text) => ({ text })), context: stream ? { stream } : {} };
  /** @type {{verdicts: Verdict[], revision: number}} */
  const answer = await call("/v1/check", { json });
  return {
    remove: [],
    verdicts: answer.verdicts.map((verdict, index) => slim(texts[index] ?? "", verdict)),
    total: texts.length,
    settings: await settingsAt(answer.revision),
  };
}

/**
 * @param {ContentMessage} message
 * @param {number} tabId
 * @returns {Promise<Judgement | null>}
 */
export async function answerContent(message, tabId) {
  switch (message.type) {
    case "content:hello":
      if (!smallRequests.spend(tabId, 1)) return null;
      return { remove: [], verdicts: [], total: 0, settings: await loadSettings() };
    case "content:judge-texts":
      return smallRequests.spend(tabId, 1) ? judgeTexts(message.stream, message.texts) : null;
    case "content:judge-reply": {
      const megabytes = Math.max(1, (message.base64.length * 0.75) / MEGABYTE);
      return replyMegabytes.spend(tabId, megabytes) ? judgeReply(message.stream, message.base64) : null;
    }
    default:
      return null;
  }
}
