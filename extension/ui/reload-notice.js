// Why a tab's player may need a reload.

import { find, say, setText } from "./dom.js";

/** @import { PageReport } from "../shared/messages.js" */

/** @param {PageReport} report */
function reasonToReload({ restorable, removable, failed, late }) {
  if (restorable > 0) return say("notice_restorable", restorable);
  if (failed) return say("notice_failed");
  if (late) return say("notice_late");
  if (removable > 0) return say("notice_removable", removable);
  return "";
}

/** @param {PageReport | null} report */
export function showReloadNotice(report) {
  const notice = report ? reasonToReload(report) : "";
  find("#notice", HTMLElement).hidden = !notice;
  setText(find("#notice-text", HTMLElement), notice);
}
