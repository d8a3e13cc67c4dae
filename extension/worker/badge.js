// The toolbar icon's badge: a tab's hidden lines, or a sign that nothing is being filtered.

const LARGEST_SHOWN = 9999;

/** @param {number} tabId */
const storageKey = (tabId) => `counts:${tabId}`;

/**
 * @param {number} tabId
 * @param {number} frameId
 * @param {number} count
 */
async function addUp(tabId, frameId, count) {
  const key = storageKey(tabId);
  // The browser clears a tab's badge when it leaves a page, and that page's frames are then gone.
  const samePage = /\d/.test(await chrome.action.getBadgeText({ tabId }));
  // Session storage outlives the worker, and is kept in memory only.
  const earlier = samePage ? (await chrome.storage.session.get(key))[key] : {};
  /** @type {Record<number, number>} */
  const counts = { ...Object(earlier), [frameId]: count };
  await chrome.storage.session.set({ [key]: counts });

  const total = Object.values(counts).reduce((sum, each) => sum + each, 0);
  const text = total > LARGEST_SHOWN ? `${Math.min(99, Math.floor(total / 1000))}k+` : `${total}`;
  // Null, unlike "", lets that sign show.
  await chrome.action.setBadgeText({ tabId, text: total > 0 ? text : /** @type {any} */ (null) });
}

/**
 * @param {number} tabId
 * @param {number} frameId
 * @param {number} count What that frame hides now.
 */
export async function showCount(tabId, frameId, count) {
  if (!Number.isSafeInteger(count) || count < 0) return;
  // The tab may have closed meanwhile.
  await navigator.locks.request("badge", () => addUp(tabId, frameId, count)).catch(() => {});
}

/** @param {number} tabId */
export function forgetTab(tabId) {
  return chrome.storage.session.remove(storageKey(tabId));
}

/** @param {"filtering" | "paused" | "unavailable"} state */
export function showState(state) {
  const text = { filtering: "", paused: chrome.i18n.getMessage("iconPaused"), unavailable: "!" }[state];
  const color = { filtering: "#0a7c74", paused: "#5b6a68", unavailable: "#b3541e" }[state];
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color });
  void chrome.action.setBadgeTextColor({ color: "#fff" });
  void chrome.action.setTitle({
    title: state === "unavailable" ? chrome.i18n.getMessage("iconUnavailable") : "",
  });
  if (state !== "unavailable") void chrome.storage.local.set({ paused: state === "paused" });
}

/** The browser forgets the badge when it restarts, and the daemon may not be running yet. */
export async function restoreState() {
  const { paused } = await chrome.storage.local.get("paused");
  if (paused) showState("paused");
}
