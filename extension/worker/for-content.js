// What a content script may ask for, within its tab's allowance. A page can make it ask for judgement;
// a correction takes the viewer's own click.

import { Allowance } from "./allowance.js";
import { showCount } from "./badge.js";
import { correct, undo } from "./corrections.js";
import { judgeLines, judgeReply } from "./judging.js";
import { reconnect } from "./settings.js";

const MEGABYTE = 2 ** 20;
// Below this, the verdicts cost less time than a message of its own for the ranges.
const SMALL_REPLY_BYTES = 32 * 1024;
const LINES_PER_REQUEST = 20;
const replyMegabytes = new Allowance({ burst: 64, perSecond: 2 });
// A busy room sends some 60 small batches a second, for its chat list and its overlay together.
const smallRequests = new Allowance({ burst: 300, perSecond: 150 });
const changes = new Allowance({ burst: 20, perSecond: 2 });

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
      const { body, again, ticket } = message;
      const size = body instanceof Blob ? body.size : body.length * 0.75;
      if (!replyMegabytes.spend(tabId, Math.max(1, size / MEGABYTE))) return null;
      if (again || size < SMALL_REPLY_BYTES) return judgeReply(message);
      return judgeReply(message, (remove) => {
        /** @type {TabMessage} */
        const early = { type: "worker:ranges", ticket, remove };
        // The tab may have closed meanwhile.
        chrome.tabs.sendMessage(tabId, early, { frameId }).catch(() => {});
      });
    }
    case "content:probe":
      return message.blob instanceof Blob;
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
