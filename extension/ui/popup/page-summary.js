// The counts for the open tab, and what needs the viewer's attention.

import { SURFACES } from "../daemon.js";
import { find, listOf, say, setText } from "../dom.js";
import { showReloadNotice } from "../reload-notice.js";

/** @import { PageReport, Settings } from "../../shared/messages.js" */

/**
 * @param {string} selector
 * @param {string | false} text
 */
export function showNotice(selector, text) {
  find(selector, HTMLElement).hidden = !text;
  setText(find(`${selector} p`, HTMLElement), text || "");
}

/** @param {PageReport} report */
function showCounts({ count, hiddenOn, total, surfaces }) {
  setText(find("#hidden-count", HTMLElement), count.toLocaleString());
  setText(find("#total-count", HTMLElement), total > 0 ? say("loaded", total) : "");
  const parts = SURFACES.filter((kind) => hiddenOn[kind]).map((kind) =>
    say(`count_${kind}`, hiddenOn[kind] ?? 0),
  );
  setText(find("#surface-counts", HTMLElement), surfaces.length > 1 ? parts.join(" · ") : "");
}

/**
 * @param {PageReport | null} report
 * @param {Settings & {stopped_rules?: number}} settings
 */
export function showPage(report, { stopped_rules: stopped = 0 }) {
  find("#no-video", HTMLElement).hidden = Boolean(report);
  find("#counts", HTMLElement).hidden = !report;
  if (report) showCounts(report);
  showReloadNotice(report);

  const unseen = (report?.unseen ?? []).map((kind) => say(`surface_${kind}`).toLowerCase());
  showNotice("#site-changed", unseen.length > 0 && say("siteChanged", listOf(unseen)));
  showNotice("#stopped-rules", stopped > 0 && say("stoppedRules", stopped));
}
