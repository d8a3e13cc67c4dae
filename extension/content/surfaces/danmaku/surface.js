// A video's danmaku. Most hidden ones are never drawn; this hides the elements of the rest: those that were
// pushed during playback, judged late, or already on screen when the policy changed.

import { site } from "../../../shared/site.js";
import { elements } from "../../core/elements.js";
import { pageFacts } from "../../core/page-facts.js";
import { LineTracker } from "../../core/tracker.js";
import { verdicts } from "../../core/verdicts.js";
import { showCount } from "../../widgets/count.js";
import { picker } from "../../widgets/picker.js";
import { knownTexts } from "./known-texts.js";
import { hideInOtherViews } from "./other-views.js";
import { startReloading } from "./reloading.js";
import { startRenewing } from "./renewal.js";
import { startJudgingReplies } from "./replies.js";
import { videos } from "./videos.js";
import { identify, startWithholding } from "./withholding.js";

/** @import { Line } from "../../core/line.js" */
/** @import { PageSurface } from "../../core/record.js" */

/** @type {WeakMap<Element, string | undefined>} The id of the line that each shows. */
const ids = new WeakMap();
/** @type {WeakMap<Element, Line>} */
const noted = new WeakMap();
/** @type {WeakMap<Element, number | undefined>} The count that each has in its text, from a cut reply. */
const writtenCounts = new WeakMap();
let isAnyDrawn = false;

/**
 * @param {Element} element
 * @param {Line | null} line
 */
function paint(element, line) {
  const id = ids.get(element);
  const video = videos.current();
  const byId = line && id !== undefined ? video?.reasonsById(id, line.text) : null;
  const isHidden = (byId ?? verdicts.reasonsFor(line)).length > 0;
  elements.mark(element, isHidden ? "hidden" : null);
  const written = writtenCounts.get(element);
  const count = written ?? (id !== undefined && video ? video.countById(id) : 1);
  showCount(element, isHidden ? 1 : count, { text: line?.text, isWritten: written !== undefined });
  if (!line || !isHidden || noted.get(element) === line) return;
  noted.set(element, line);
  video?.notePushed(line.text, pageFacts.read().time ?? 0);
  verdicts.emit("change");
}

const tracker = new LineTracker(knownTexts.queue, paint);

/** @param {Element} element */
function review(element) {
  const { text, written } = knownTexts.asJudged(elements.textOf(element, site.selectors.danmakuDecoration));
  writtenCounts.set(element, written);
  const isNew = tracker.lineOf(element)?.text !== text;
  const id = text ? identify(text, isNew) : undefined;
  if (isNew || id !== undefined) ids.set(element, id);
  isAnyDrawn ||= text !== "";
  tracker.show(element, text ? knownTexts.open(text) : null);
}

/** @type {PageSurface} */
export const danmaku = {
  kind: "danmaku",

  start() {
    startJudgingReplies();
    startWithholding();
    startRenewing();
    startReloading();
    hideInOtherViews();
    elements.watch(site.selectors.danmaku, review);
    verdicts.on("policy", () => {
      for (const text of videos.current()?.pushedTexts ?? []) knownTexts.queue.renew(knownTexts.open(text));
    });
    picker.addFlying(tracker);
  },

  tally() {
    const video = videos.current();
    const replies = video?.replies ?? [];
    const { hidden = [], removable = 0 } = video?.outcome() ?? {};
    return {
      isSeen: isAnyDrawn || videos.allReplies().length > 0,
      isPresent: video !== null,
      total: replies.reduce((sum, { total }) => sum + total, 0),
      hidden,
      removable,
      stream: pageFacts.stream,
      late: replies.some(({ stamp, isAwaited, hasFailed }) => !stamp && !isAwaited && !hasFailed),
      failed: replies.some(({ hasFailed }) => hasFailed),
    };
  },

  diagnostics() {
    const replies = videos.allReplies();
    return {
      isHooked: videos.current()?.isHooked ?? false,
      replies: {
        seen: replies.length,
        cut: replies.filter(({ hasCuts }) => hasCuts).length,
        unjudged: replies.filter(({ stamp }) => !stamp).length,
      },
    };
  },
};
