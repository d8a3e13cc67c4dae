// Asks a bilibili tab about itself, and merges the answers of its frames.

/** @import { PageReport, TabMessage } from "../shared/messages.js" */

/** @type {Map<number, Set<number>>} */
const framesByTab = new Map();

/** @param {number} tabId */
function framesOf(tabId) {
  const frames = framesByTab.get(tabId) ?? new Set([0]);
  framesByTab.set(tabId, frames);
  return frames;
}

// Listing a tab's frames would need another permission. Instead they make themselves heard.
chrome.runtime.onMessage.addListener((message, { tab, frameId }) => {
  if (message.type === "content:count" && tab?.id && frameId) framesOf(tab.id).add(frameId);
});

/**
 * @param {number} tabId
 * @param {TabMessage} message
 * @returns {Promise<any[]>} One answer for each frame that has something to tell; none on other sites.
 */
export async function askFrames(tabId, message) {
  await chrome.tabs.sendMessage(tabId, { type: "popup:frames" }).catch(() => {});
  const asking = [...framesOf(tabId)].map((frameId) =>
    chrome.tabs.sendMessage(tabId, message, { frameId }).catch(() => undefined),
  );
  return (await Promise.all(asking)).filter(Boolean);
}

/**
 * @param {Record<string, number>} some
 * @param {Record<string, number>} more
 */
function addCounts(some, more) {
  const sums = { ...some };
  for (const [name, count] of Object.entries(more)) sums[name] = (sums[name] ?? 0) + count;
  return sums;
}

/**
 * @param {PageReport} outer
 * @param {PageReport} inner
 * @returns {PageReport}
 */
function merge(outer, inner) {
  return {
    title: outer.title || inner.title,
    count: outer.count + inner.count,
    merged: outer.merged + inner.merged,
    total: outer.total + inner.total,
    hidden: addCounts(outer.hidden, inner.hidden),
    hiddenOn: addCounts(outer.hiddenOn, inner.hiddenOn),
    restorable: outer.restorable + inner.restorable,
    removable: outer.removable + inner.removable,
    late: outer.late || inner.late,
    failed: outer.failed || inner.failed,
    surfaces: [...new Set([...outer.surfaces, ...inner.surfaces])],
    unseen: [...new Set([...outer.unseen, ...inner.unseen])],
    uploader: outer.uploader ?? inner.uploader,
    series: outer.series ?? inner.series,
    viewer: outer.viewer ?? inner.viewer,
    streams: [...new Set([...outer.streams, ...inner.streams])],
    duration: outer.duration ?? inner.duration,
  };
}

/**
 * @param {number} tabId
 * @param {TabMessage} [message] One that is answered with a report.
 * @returns {Promise<PageReport | null>}
 */
export async function reportOf(tabId, message = { type: "popup:report" }) {
  const reports = await askFrames(tabId, message);
  return reports.length > 0 ? reports.reduce(merge) : null;
}
