// The toolbar icon: a tab's hidden lines, or a sign that nothing is being filtered. Merged copies would
// bury the hidden lines, so only its tooltip counts them.

import { isEnabled } from "./pause.js";

/** @typedef {{count: number, merged: number}} Counts */

const LARGEST_SHOWN = 9999;
const KEY_PREFIX = "counts:";
const COLOURS = { filtering: "#0a7c74", paused: "#5b6a68", unavailable: "#b3541e" };

let wasConnected = true;

/** @param {number} tabId */
const storageKey = (tabId) => `${KEY_PREFIX}${tabId}`;

/** @param {Counts} counts */
function tooltip({ count, merged }) {
  const numbers = [count.toLocaleString(), merged.toLocaleString()];
  return chrome.i18n.getMessage(merged > 0 ? "iconMerged" : "iconHidden", numbers);
}

/**
 * @param {number} tabId
 * @param {Record<number, Counts>} changed By frame.
 */
async function drawTab(tabId, changed) {
  const key = storageKey(tabId);
  // The browser clears a tab's tooltip when it leaves a page, and that page's frames are then gone.
  const samePage = /\d/.test(await chrome.action.getTitle({ tabId }));
  // Session storage outlives the worker, and is kept in memory only.
  const earlier = samePage ? (await chrome.storage.session.get(key))[key] : {};
  /** @type {Record<number, Counts>} */
  const frames = { ...Object(earlier), ...changed };
  await chrome.storage.session.set({ [key]: frames });

  const sum = (/** @type {keyof Counts} */ name) =>
    Object.values(frames).reduce((total, frame) => total + frame[name], 0);
  const [count, merged] = [sum("count"), sum("merged")];
  const title = count + merged > 0 ? tooltip({ count, merged }) : await chrome.action.getTitle({});
  await chrome.action.setTitle({ tabId, title });
  const text = count > LARGEST_SHOWN ? `${Math.min(99, Math.floor(count / 1000))}k+` : `${count}`;
  // Null, unlike "", lets the sign for all tabs show.
  await chrome.action.setBadgeText({ tabId, text: count > 0 ? text : /** @type {any} */ (null) });
}

/**
 * @param {number} tabId
 * @param {number} frameId
 * @param {Partial<Counts>} counts What that frame hides and merges now.
 */
export async function showCounts(tabId, frameId, { count = 0, merged = 0 }) {
  if (![count, merged].every((each) => Number.isSafeInteger(each) && each >= 0)) return;
  const changed = { [frameId]: { count, merged } };
  // The tab may have closed meanwhile.
  await navigator.locks.request("badge", () => drawTab(tabId, changed)).catch(() => {});
}

/** @param {number} tabId */
export function forgetTab(tabId) {
  return chrome.storage.session.remove(storageKey(tabId));
}

async function drawState() {
  const state = (await isEnabled()) === false ? "paused" : wasConnected ? "filtering" : "unavailable";
  const text = { filtering: "", paused: chrome.i18n.getMessage("iconPaused"), unavailable: "!" }[state];
  const title = state === "unavailable" ? chrome.i18n.getMessage("iconUnavailable") : "LocalGuard";
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color: COLOURS[state] });
  void chrome.action.setBadgeTextColor({ color: "#fff" });
  if (title === (await chrome.action.getTitle({}))) return;
  await chrome.action.setTitle({ title });
  // Unlike its badge, a tab's tooltip cannot be handed back, so it holds a copy of this one.
  for (const key of Object.keys(await chrome.storage.session.get())) {
    if (key.startsWith(KEY_PREFIX)) await drawTab(Number(key.slice(KEY_PREFIX.length)), {}).catch(() => {});
  }
}

/**
 * A pause is shown with or without the daemon, which after the browser's start may not be running yet.
 * @param {{isConnected?: boolean}} [news]
 */
export function showState({ isConnected = wasConnected } = {}) {
  wasConnected = isConnected;
  return navigator.locks.request("badge", drawState);
}
