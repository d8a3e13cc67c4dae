// Has the playing video's replies judged again when the revision moves, the daemon is back, or the large
// model has caught up. Only a reply tells who sent a danmaku, and which words are a crowd's.

import { throttled } from "../../../shared/timing.js";
import { pageFacts } from "../../core/page-facts.js";
import { verdicts } from "../../core/verdicts.js";
import { workerLink } from "../../core/worker-link.js";
import { knownTexts } from "./known-texts.js";
import { announceVerdicts, judgeReply } from "./replies.js";
import { videos } from "./videos.js";

/** @import { Reply } from "./video.js" */

const THROTTLE_MS = 50;
// In its first answer about so many lines, the daemon does not yet mark the offending words.
const HURRIED_FROM = 500;
/** @type {WeakMap<Reply, string>} The stamp under which each was last asked to be completed. */
const followed = new WeakMap();
let isRenewing = false;

/** @param {Reply} reply */
function isOutdated(reply) {
  if ((!reply.body && !reply.handle) || reply.isAwaited) return false;
  if (reply.stamp !== verdicts.stamp()) return true;
  const wasHurried = reply.pending.size > 0 || reply.total >= HURRIED_FROM;
  if (!wasHurried || followed.get(reply) === reply.stamp) return false;
  return [...reply.pending].every((text) => !knownTexts.get(text)?.provisional);
}

/**
 * The one that is playing comes first.
 * @param {Reply[]} replies
 */
function mostUrgent(replies) {
  const now = pageFacts.latest.time ?? 0;
  const inOrder = replies.toSorted((a, b) => a.start - b.start);
  const playing = Math.max(
    0,
    inOrder.findLastIndex(({ start }) => start <= now),
  );
  return [...inOrder.slice(playing), ...inOrder.slice(0, playing)].find(isOutdated);
}

/** @returns {Promise<boolean>} Whether a reply was renewed. */
async function renewOne() {
  const { stream } = pageFacts;
  if (!verdicts.enabled || workerLink.isDown || pageFacts.latest.isStale || !stream) return false;
  const reply = mostUrgent(videos.open(stream).replies);
  if (!reply) return false;
  if (reply.stamp === verdicts.stamp()) followed.set(reply, reply.stamp);
  if (await judgeReply(stream, reply, reply.body)) {
    if (reply.stamp && reply.pending.size === 0) followed.set(reply, reply.stamp);
    announceVerdicts();
    return true;
  }
  // It has never been judged, so it may be the reply that is at fault.
  if (!reply.stamp) reply.body = undefined;
  return false;
}

async function renewAll() {
  if (isRenewing) return;
  isRenewing = true;
  while (await renewOne());
  isRenewing = false;
}

export function startRenewing() {
  verdicts.on("change", throttled(THROTTLE_MS, renewAll));
}
