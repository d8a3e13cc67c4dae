// Tells when rules and lines mean the same person.

/** @import { Item } from "../../shared/messages.js" */
/** @import { Draft } from "../daemon.js" */

/**
 * The site's hash of a uid, its CRC-32, which is all that a danmaku tells of its sender.
 * @param {string} uid
 */
function hashOf(uid) {
  let crc = -1;
  for (const digit of uid) {
    crc ^= digit.charCodeAt(0);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16);
}

/** @param {Pick<Draft, "type" | "pattern">} rule */
export function personOf({ type, pattern }) {
  if (type === "user") return hashOf(pattern);
  return type === "sender" ? pattern : undefined;
}

/** @param {Pick<Item, "kind" | "sender">} line */
export function senderOf({ kind, sender }) {
  if (!sender || sender === "0") return undefined;
  return kind === "danmaku" ? sender : hashOf(sender);
}
