// The fallback for a player that cannot be hooked. Its replies are cut, so when the policy changes, or an
// answer was late, the player is reloaded to get them anew.

import { throttled } from "../../../shared/timing.js";
import { pageFacts } from "../../core/page-facts.js";
import { pageLink } from "../../core/page-link.js";
import { verdicts } from "../../core/verdicts.js";
import { isOrphaned, workerLink } from "../../core/worker-link.js";
import { videos } from "./videos.js";

/** @import { Scope } from "../../../shared/policy.js" */
/** @import { Video } from "./video.js" */

const THROTTLE_MS = 200;
/** @type {WeakMap<Video, string>} One reload for each policy, so that a slow daemon cannot cause a loop. */
const reloadedUnder = new WeakMap();

/**
 * @param {number | undefined} revision
 * @param {Scope} scope
 */
export const policyName = (revision, { uploader, series }) => `${revision} ${uploader} ${series}`;

function reloadIfNeeded() {
  const video = videos.current();
  const { canReload, isStale } = pageFacts.latest;
  // While the daemon is away, a reload would let everything through.
  if (!video || !canReload || isStale || workerLink.isDown || isOrphaned()) return;
  const name = policyName(workerLink.settings?.revision, pageFacts.scope);
  // Verdicts also shift as the daemon sees more of a video. That alone is not worth an interruption.
  const suspects = video.replies.filter(
    (reply) => reply.cutUnder !== name && (reply.hasCuts || !video.isHooked),
  );
  if (suspects.length === 0 || reloadedUnder.get(video) === name) return;
  const { mismatched } = video.outcome();
  if (!suspects.some((reply) => mismatched.has(reply))) return;
  reloadedUnder.set(video, name);
  pageLink.send("reload-player");
}

export function startReloading() {
  verdicts.on("change", throttled(THROTTLE_MS, reloadIfNeeded));
  // The viewer can ask for a reload too.
  window.addEventListener("localguard:reload-player", () => {
    videos.current()?.forgetReplies();
    verdicts.emit("change");
  });
}
