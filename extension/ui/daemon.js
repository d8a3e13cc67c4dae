// A page's way to the daemon, which leads through the service worker.

import { say } from "./dom.js";

/** @import { Kind } from "../shared/messages.js" */

/**
 * @typedef {object} Draft
 * @property {"block" | "allow"} action
 * @property {"word" | "regex" | "sender" | "user" | "name" | "like"} type
 * @property {string} pattern
 * @property {Kind[]} surfaces
 * @property {boolean} enabled
 * @property {"typed" | "imported" | "correction"} origin
 * @property {string} [note]
 * @property {string} [person] The name of whom it blocks.
 * @property {string} [line] The line that led to that.
 * @property {number} [created] Once it has been saved.
 *
 * @typedef {Draft & {id: number}} Rule
 * @typedef {{pattern: string, code: string, reason: string, syntax?: string}} Skipped
 * @typedef {import("../worker/relay.js").RelayMessage} RelayMessage
 */

/** @type {Kind[]} */
export const SURFACES = ["danmaku", "comment", "live"];

/** Its message is meant for the viewer. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {Omit<RelayMessage, "type" | "path">} [request]
 * @returns {Promise<any>} The daemon's JSON.
 */
export async function askDaemon(path, request) {
  /** @type {import("../worker/relay.js").Relayed} */
  const answer = await chrome.runtime.sendMessage({ type: "popup:call", path, ...request });
  if ("body" in answer) return answer.body;
  if (answer.trouble !== "failing") throw new Refusal(say("page_failed"));
  throw new Refusal(say(`error_${answer.code}`, answer.detail) || say("refused", answer.detail));
}
