// Tells the popup what is hidden in this frame's video, and reloads the player for it.
"use strict";

/**
 * @typedef {object} PageReport
 * @property {number} total Danmaku in the replies that were judged.
 * @property {Record<string, number>} hidden By category.
 * @property {number} restorable Cut from replies, though the settings now allow them.
 * @property {number} removable To be hidden, but only a freshly filtered reply can leave them out.
 * @property {boolean} late
 * @property {boolean} failed
 */

/** @param {Video} video */
function reportOn(video) {
  /** @type {PageReport} */
  const report = { total: 0, hidden: {}, restorable: 0, removable: 0, late: false, failed: false };
  /** @param {Finding} reason */
  const count = ({ category }) => (report.hidden[category] = (report.hidden[category] ?? 0) + 1);

  for (const reply of video.replies.values()) {
    report.total += reply.total;
    report.late ||= reply.late;
    report.failed ||= reply.failed;
    for (const { text, hide, findings } of reply.verdicts) {
      const wasCut = hide && !reply.late;
      const wanted = reasonToHide(findings);
      const reason = wasCut ? wanted : reasonToHide(knownTexts.get(text) ?? []);
      if (reason) count(reason);
      else if (wasCut) report.restorable += 1;
      else if (wanted) report.removable += 1;
    }
  }
  for (const text of videos.pushedIn(video)) {
    const reason = reasonToHide(knownTexts.get(text) ?? []);
    if (reason) count(reason);
  }
  return report;
}

chrome.runtime.onMessage.addListener((/** @type {TabMessage} */ message, _sender, respond) => {
  // Frames without a video stay silent, so that the popup hears the one that has it.
  const video = message.type.startsWith("popup:") ? videos.current() : null;
  if (!video) return;
  if (message.type === "popup:reload-player") {
    videos.forgetCurrent();
    window.dispatchEvent(new Event("localguard:reload-player"));
  }
  respond(reportOn(video));
});
