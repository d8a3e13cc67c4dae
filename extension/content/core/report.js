// Answers the extension's pages about this frame, and keeps the toolbar's count up to date.

import { site } from "../../shared/site.js";
import { countHidden } from "./counts.js";
import { itemOf } from "./line.js";
import { pageFacts } from "./page-facts.js";
import { pageLink } from "./page-link.js";
import { record } from "./record.js";
import { siteCheck } from "./site-check.js";
import { verdicts } from "./verdicts.js";
import { workerLink } from "./worker-link.js";

/** @import { LineList, PageReport, TabMessage } from "../../shared/messages.js" */

/** @typedef {ReturnType<typeof record.tallies>} Tallies */

const MAX_LISTED = 5000;
const NOTHING = { count: 0, merged: 0 };
let told = NOTHING;

/** @param {typeof NOTHING} counts */
function tellCounts({ count, merged }) {
  told = { count, merged };
  return workerLink.send({ type: "content:count", count, merged });
}

/** @param {Tallies} tallies */
function kindsPresent(tallies) {
  return [...new Set(tallies.filter(({ isSeen, isPresent = isSeen }) => isPresent).map(({ kind }) => kind))];
}

/**
 * @param {Tallies} tallies
 * @returns {PageReport}
 */
function report(tallies) {
  const { uploader, series, viewer, duration } = pageFacts.latest;
  return {
    ...countHidden(tallies),
    total: tallies.reduce((sum, { total }) => sum + total, 0),
    removable: tallies.reduce((sum, { removable = 0 }) => sum + removable, 0),
    late: tallies.some(({ late }) => late),
    failed: tallies.some(({ failed }) => failed),
    title: document.title,
    surfaces: kindsPresent(tallies),
    unseen: siteCheck.unseen(tallies),
    uploader,
    series,
    viewer,
    streams: tallies.flatMap(({ stream }) => stream ?? []),
    duration,
  };
}

/**
 * @param {Tallies} tallies
 * @returns {LineList}
 */
function lineList(tallies) {
  const lines = tallies.flatMap(({ items = [] }) => items);
  const ofStreams = tallies.flatMap(({ stream, hidden }) => (stream ? hidden : []));
  return {
    items: lines.map((line) => ({
      ...itemOf(line),
      name: line.author?.name,
      hidden: verdicts.reasonsFor(line).length > 0,
    })),
    hiddenIds: ofStreams.flatMap(({ id }) => id ?? []),
    hiddenTexts: ofStreams.flatMap(({ id, text }) => (id ? [] : text)),
  };
}

/**
 * @param {TabMessage} message
 * @param {Tallies} tallies
 */
function answer(message, tallies) {
  switch (message.type) {
    case "popup:frames":
      return tellCounts(countHidden(tallies)).then(() => true);
    case "popup:report":
      return report(tallies);
    case "popup:hidden": {
      const all = tallies.flatMap(({ hidden }) => hidden);
      const lines = all.filter((line) => !line.merged).slice(0, MAX_LISTED);
      const merged = all.filter((line) => line.merged).slice(0, MAX_LISTED);
      const counts = countHidden(tallies);
      const omitted = counts.count - lines.length;
      return { lines, omitted, merged, mergedOmitted: counts.merged - merged.length };
    }
    case "popup:lines":
      return lineList(tallies);
    case "popup:diagnostics":
      return siteCheck.diagnostics(tallies);
    case "popup:seek":
      pageLink.send("seek", message.time);
      return report(tallies);
    case "popup:reload-player":
      if (pageFacts.latest.canReload) pageLink.send("reload-player");
      else if (pageFacts.stream) location.reload();
      return report(tallies);
    default:
      return null;
  }
}

export function answerPages() {
  chrome.runtime.onMessage.addListener((/** @type {TabMessage} */ message, _sender, respond) => {
    if (message.type === "popup:player-list") {
      if (window === window.top) respond({ content: localStorage.getItem(site.playerListKey) });
      return false;
    }
    if (!message.type.startsWith("popup:")) return false;
    pageFacts.read();
    const tallies = record.tallies();
    // Frames with nothing to tell stay silent, so that the asker hears one that has.
    if (kindsPresent(tallies).length === 0 && siteCheck.unseen(tallies).length === 0) return false;
    void Promise.resolve(answer(message, tallies)).then(respond);
    return true;
  });

  record.on("change", () => {
    const counts = countHidden(record.tallies());
    if (counts.count !== told.count || counts.merged !== told.merged) void tellCounts(counts);
  });
  window.addEventListener("pagehide", () => told.count + told.merged > 0 && tellCounts(NOTHING));
  window.addEventListener("pageshow", () => verdicts.emit("change"));
}
