// What a content script may ask for, within its tab's allowance. A page can make it ask for judgement;
// a correction takes the viewer's own click.

import { Allowance } from "./allowance.js";
import { showCount } from "./badge.js";
import { correct, undo } from "./corrections.js";
import { judgeLines, judgeReply } from "./judging.js";
import { loadSettings } from "./settings.js";

const MEGABYTE = 2 ** 20;
const LINES_PER_REQUEST = 20;
const replyMegabytes = new Allowance({ burst: 64, perSecond: 2 });
// A busy room sends some 60 small batches a second, for its chat list and its overlay together.
const smallRequests = new Allowance({ burst: 300, perSecond: 150 });
const changes = new Allowance({ burst: 20, perSecond: 2 });

/**
 * @param {ContentMessage} message
 * @param {number} tabId
 * @param {number} [frameId]
 * @returns {Promise<{settings: Settings} | null>}
 */
export async function answerContent(message, tabId, frameId = 0) {
  switch (message.type) {
    case "content:hello":
      return smallRequests.spend(tabId, 1) ? { settings: await loadSettings() } : null;
    case "content:judge-lines": {
      const cost = Math.max(1, message.items.length / LINES_PER_REQUEST);
      return smallRequests.spend(tabId, cost) ? judgeLines(message) : null;
    }
    case "content:judge-reply": {
      const megabytes = Math.max(1, (message.base64.length * 0.75) / MEGABYTE);
      return replyMegabytes.spend(tabId, megabytes) ? judgeReply(message) : null;
    }
    case "content:count":
      await showCount(tabId, frameId, message.count);
      return null;
    case "content:correct":
      return changes.spend(tabId, 1) ? correct(message.correction) : null;
    case "content:undo":
      return changes.spend(tabId, 1) ? undo(message.change) : null;
    default:
      return null;
  }
}
