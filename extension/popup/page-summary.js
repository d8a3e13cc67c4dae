// The counts for the open tab, and why its player may need a reload.

import { find, say, setText } from "./dom.js";

/** @param {PageReport} report */
function reasonToReload({ restorable, removable, failed, late }) {
  if (restorable > 0) return say("notice_restorable", restorable.toLocaleString());
  if (failed) return say("notice_failed");
  if (late) return say("notice_late");
  if (removable > 0) return say("notice_removable", removable.toLocaleString());
  return "";
}

/** @param {PageReport | null} report */
export function showPage(report) {
  const notice = report ? reasonToReload(report) : "";
  find("#no-video", HTMLElement).hidden = Boolean(report);
  find("#counts", HTMLElement).hidden = !report;
  find("#notice", HTMLElement).hidden = !notice;
  setText(find("#notice-text", HTMLElement), notice);
  if (!report) return;

  const hidden = Object.values(report.hidden).reduce((sum, count) => sum + count, report.restorable);
  setText(find("#hidden-count", HTMLElement), hidden.toLocaleString());
  const loaded = report.total > 0 ? say("loaded", report.total.toLocaleString()) : "";
  setText(find("#total-count", HTMLElement), loaded);
}
