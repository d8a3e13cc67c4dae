// Starts the extension in one frame of a bilibili page.

import { watchDrafts } from "./core/own-lines.js";
import { pageFacts } from "./core/page-facts.js";
import { pageLink } from "./core/page-link.js";
import { record } from "./core/record.js";
import { answerPages } from "./core/report.js";
import { workerLink } from "./core/worker-link.js";
import { SURFACES } from "./surfaces/index.js";
import { showTimeline } from "./widgets/timeline.js";

/** @param {MessageEvent[]} early What the page has posted while the modules loaded. */
export function start(early) {
  workerLink.start();
  for (const surface of SURFACES) record.add(surface);
  answerPages();
  watchDrafts();
  showTimeline();
  pageFacts.start();
  pageLink.start(early);
}
