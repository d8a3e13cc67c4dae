// What a content script may ask for, within its tab's rate limits. A page can make it ask for judgement;
// a correction takes the viewer's own click.

import { showCounts } from "./badge.js";
import { correct, undo } from "./corrections.js";
import { judgeLines, judgeReply } from "./judging.js";
import { RateLimiter } from "./rate-limiter.js";
import { reconnect } from "./settings.js";

/** @import { ContentMessage, Settings } from "../shared/messages.js" */

const MEGABYTE = 2 ** 20;
const LINES_PER_REQUEST = 20;
const replyMegabytes = new RateLimiter({ burst: 64, perSecond: 2 });
// A busy room sends some 60 small batches a second, for its chat list and its overlay together.
const smallRequests = new RateLimiter({ burst: 300, perSecond: 150 });
// A change has every loaded reply of a video judged again.
const renewals = new RateLimiter({ burst: 200, perSecond: 10 });
const changes = new RateLimiter({ burst: 20, perSecond: 2 });

/**
 * @param {ContentMessage} message
 * @param {number} tabId
 * @param {number} [frameId]
 * @returns {Promise<{settings: Settings} | boolean | null>}
 */
export async function answerContent(message, tabId, frameId = 0) {
  switch (message.type) {
    case "content:hello":
      return smallRequests.spend(tabId, 1) ? { settings: await reconnect() } : null;
    case "content:judge-lines": {
      const cost = Math.max(1, message.items.length / LINES_PER_REQUEST);
      return smallRequests.spend(tabId, cost) ? judgeLines(message) : null;
    }
    case "content:judge-reply": {
      const { body } = message;
      if (body === undefined) return renewals.spend(tabId, 1) ? judgeReply(message) : null;
      const size = body instanceof Blob ? body.size : body.length * 0.75;
      return replyMegabytes.spend(tabId, Math.max(1, size / MEGABYTE)) ? judgeReply(message) : null;
    }
    case "content:probe":
      return message.blob instanceof Blob;
    case "content:count":
      await showCounts(tabId, frameId, message);
      return null;
    case "content:correct":
      return changes.spend(tabId, 1) ? correct(message.correction) : null;
    case "content:undo":
      return changes.spend(tabId, 1) ? undo(message.change) : null;
    default:
      return null;
  }
}
