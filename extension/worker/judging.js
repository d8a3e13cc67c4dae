// Asks the daemon about a tab's lines and danmaku replies.

import { call } from "./daemon.js";
import { settingsAt } from "./settings.js";

/**
 * @typedef {Verdict & {own?: boolean, allowed_by?: number | string}} DaemonVerdict
 * @typedef {{verdicts: DaemonVerdict[], pending?: string[], revision: number}} DaemonAnswer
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
 * Leaves out what the tab has no use for: there can be thousands of verdicts.
 * @param {DaemonVerdict} verdict
 * @returns {Verdict}
 */
function slim({ id, text, time, sender, hide, findings, severity, own, allowed_by: allowedBy }) {
  const spared = own ? "own" : allowedBy === undefined ? undefined : "allowed";
  return { id, text, time, sender: sender === "0" ? undefined : sender, hide, findings, severity, spared };
}

/** @param {DaemonAnswer} answer */
async function digest({ verdicts, pending = [], revision }) {
  return { verdicts: verdicts.map(slim), pending, revision, settings: await settingsAt(revision) };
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
 * Once the player has a line, only its text can hide it. That is safe where nobody else wrote the same.
 * @param {Verdict[]} verdicts
 * @param {string} stream
 */
async function markSole(verdicts, stream) {
  const blocked = verdicts.filter(({ findings }) =>
    findings.some(({ rule_type: type }) => type === "sender" || type === "user"),
  );
  if (blocked.length === 0) return;
  const senders = new Set(blocked.map(({ sender }) => sender));
  const others = (await linesOf(stream)).filter(({ sender }) => !senders.has(sender));
  const shared = new Set(others.map(({ text }) => text.trim()));
  for (const verdict of blocked) verdict.sole = !shared.has(verdict.text.trim());
}

/**
 * The ranges to remove come ahead of the verdicts, which can be megabytes that the player need not wait for.
 * @param {ReadableStream<Uint8Array>} answer
 * @param {(remove: ByteRange[]) => void} onRanges
 */
async function findRanges(answer, onRanges) {
  const reader = answer.getReader();
  const decoder = new TextDecoder();
  let head = "";
  let ranges;
  while (!ranges) {
    const { done, value } = await reader.read();
    if (done) return;
    head += decoder.decode(value, { stream: true });
    // No danmaku can pass for this: inside a JSON string, a quote has a backslash before it.
    ranges = /"remove":([\d\s,[\]]*\])\s*,\s*"/.exec(head)?.[1];
  }
  onRanges(JSON.parse(ranges));
  reader.cancel().catch(() => {});
}

/**
 * @param {{context: Context, body: Blob | string, again: boolean}} request
 * @param {(remove: ByteRange[]) => void} [onRanges] Hears of the ranges before the rest is in.
 * @returns {Promise<Judgement>}
 */
export async function judgeReply({ context, body, again }, onRanges) {
  // The player waits only the first time.
  const query = new URLSearchParams({ ...context, hurry: String(!again) });
  /** @type {DaemonAnswer & {remove: ByteRange[], total: number}} */
  const answer = await call(`/v1/segment?${query}`, {
    bytes: body instanceof Blob ? body : fromBase64(body),
    peek: onRanges && ((stream) => findRanges(stream, onRanges)),
  });
  const judgement = { ...(await digest(answer)), remove: again ? [] : answer.remove, total: answer.total };
  if (again && context.stream) await markSole(judgement.verdicts, context.stream);
  return judgement;
}

/**
 * @param {{context: Context, items: Item[]}} request
 * @returns {Promise<Judgement>}
 */
export async function judgeLines({ context, items }) {
  const answer = await call("/v1/check", { json: { items, context } });
  return { ...(await digest(answer)), remove: [], total: items.length };
}
