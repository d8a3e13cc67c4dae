// Answers the player, which asks about each danmaku as it draws it. A withheld line stays in the player's
// list, so any change of the policy applies to it at once, in both directions.

import { elements } from "../../core/elements.js";
import { pageFacts } from "../../core/page-facts.js";
import { pageLink } from "../../core/page-link.js";
import { verdicts } from "../../core/verdicts.js";
import { DrawLog } from "./draw-log.js";
import { knownTexts } from "./known-texts.js";
import { videos } from "./videos.js";

const log = new DrawLog();

/**
 * @param {string} id
 * @param {string} drawn
 */
function isWithheld(id, drawn) {
  const video = videos.current();
  if (!video || !verdicts.enabled) return false;
  const { text } = knownTexts.asJudged(drawn);
  video.offerAsStandIn(id);
  const reasons = video.reasonsById(id, text);
  if (reasons?.length) {
    log.refuse(id);
    video.notePushed(text, pageFacts.latest.time ?? 0);
    return true;
  }
  // The player got its reply at once. The line is offered again when the verdicts or the deadline come.
  const isUndecided = !reasons && video.isHooked && video.replies.some(({ isAwaited }) => isAwaited);
  if (isUndecided && !verdicts.isOwn({ text })) return true;
  log.admit(id, text, performance.now());
  return false;
}

/** Notes whether the playing video's lines can be withheld. A player that is being rebuilt still counts. */
export function checkHook() {
  const video = videos.current();
  if (video) video.isHooked = !log.isIgnored && (video.isHooked || pageFacts.latest.isHooked);
}

/**
 * @param {string} text Of an element that the player has just drawn.
 * @param {boolean} isNew False if the element had this text before, and may only have been restyled.
 * @returns {string | undefined} Its line's id, if the player asked about it.
 */
export function identify(text, isNew) {
  const id = log.claim(text, performance.now());
  const video = videos.current();
  const isKnown = id !== undefined && video?.reasonsById(id, text);
  if (isNew && !isKnown && video?.isHooked && video.hidesNear(text, pageFacts.read().time ?? 0)) {
    log.noteLeak();
    checkHook();
    verdicts.emit("change");
  }
  return id;
}

export function startWithholding() {
  pageLink.onDraw((id, text) => isWithheld(id, elements.tidy(text)));
  pageLink.onBlocked((id) => videos.current()?.noteBlocked(id));
  verdicts.on("policy", checkHook);
  const redraw = () => videos.current()?.isHooked && pageLink.send("redraw");
  verdicts.on("repaint", redraw);
  knownTexts.queue.on("judged", redraw);
}
