// The player's list panel and its layer of positioned danmaku do not ask our predicate, so a withheld line
// is in them too. Their elements are hidden by what the replies have told, and are never judged themselves.

import { site } from "../../../shared/site.js";
import { elements } from "../../core/elements.js";
import { pageFacts } from "../../core/page-facts.js";
import { verdicts } from "../../core/verdicts.js";
import { knownTexts } from "./known-texts.js";
import { videos } from "./videos.js";

/** @param {{category: string}} finding Art is never merged or thinned, whatever others say at that moment. */
const reachesArt = ({ category }) => category !== "repeat" && category !== "density";

export function hideInOtherViews() {
  const { danmakuListText, positionedDanmaku } = site.selectors;
  const selector = `${danmakuListText}, ${positionedDanmaku}`;

  /** @param {Element} element */
  function paint(element) {
    const { text } = knownTexts.asJudged(elements.tidy(site.fullText(element)));
    const isHidden =
      verdicts.reasonsFor(knownTexts.get(text)).length > 0 ||
      (element.matches(positionedDanmaku) &&
        videos.current()?.hidesNear(text, pageFacts.latest.time ?? 0, reachesArt));
    elements.mark(element, isHidden ? "hidden" : null);
  }

  elements.watch(selector, paint);
  const repaint = () => document.querySelectorAll(selector).forEach(paint);
  verdicts.on("repaint", repaint);
  knownTexts.queue.on("judged", repaint);
}
