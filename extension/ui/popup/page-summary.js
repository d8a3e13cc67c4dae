// The counts for the open tab, and what needs the viewer's attention.

import { SURFACES } from "../daemon.js";
import { find, listOf, say, setText } from "../dom.js";
import { showReloadNotice } from "../reload-notice.js";

/** @import { PageReport } from "../../shared/messages.js" */

/**
 * @param {string} selector
 * @param {string | false} text
 */
export function showNotice(selector, text) {
  find(selector, HTMLElement).hidden = !text;
  setText(find(`${selector} p`, HTMLElement), text || "");
}

/** @param {PageReport} report */
function showCounts({ count, merged, hiddenOn, total, surfaces }) {
  setText(find("#hidden-count", HTMLElement), count.toLocaleString());
  setText(find("#merged-count", HTMLElement), say("mergedHere", merged));
  find("#merged-count", HTMLElement).hidden = merged === 0;
  setText(find("#total-count", HTMLElement), total > 0 ? say("loaded", total) : "");
  const parts = SURFACES.filter((kind) => hiddenOn[kind]).map((kind) =>
    say(`count_${kind}`, hiddenOn[kind] ?? 0),
  );
  setText(find("#surface-counts", HTMLElement), surfaces.length > 1 ? parts.join(" · ") : "");
}

/**
 * @param {PageReport | null} report
 * @param {boolean} isReady Without the daemon, a page goes on hiding what was judged before.
 */
export function showPage(report, isReady) {
  const isFiltered = Boolean(report && (report.count > 0 || report.merged > 0));
  find("#page", HTMLElement).hidden = !isReady && !report?.total;
  setText(find("#kept", HTMLElement), !isReady && isFiltered ? say("keptHidden") : "");
  find("#no-video", HTMLElement).hidden = Boolean(report);
  find("#counts", HTMLElement).hidden = !report;
  if (report) showCounts(report);
  // Without the daemon, all that a reload can do is to bring lines back.
  showReloadNotice(isReady || report?.restorable ? report : null);

  const unseen = (report?.unseen ?? []).map((kind) => say(`surface_${kind}`).toLowerCase());
  showNotice("#site-changed", unseen.length > 0 && say("siteChanged", listOf(unseen)));
}
