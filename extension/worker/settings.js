// A copy of the daemon's settings, passed on to every subscribed frame whenever it changes.

import { sleep } from "../shared/timing.js";
import { showState } from "./badge.js";
import { call, disconnect } from "./daemon.js";
import { isRefusal } from "./http.js";
import { choose, isEnabled, noteSaved, settle, unsavedEnabled } from "./pause.js";

/** @import { Settings } from "../shared/messages.js" */

// How long a pause waits for the daemon before the tabs hear of it anyway.
const PAUSE_TIMEOUT_MS = 400;

/** @type {Set<chrome.runtime.Port>} */
export const subscribers = new Set();
/** @type {Settings | null} */
let cached = null;
let latestAsked = 0;
let latestAdopted = 0;
/** @type {Promise<void> | null} */
let savingPause = null;

export const cachedSettings = () => cached;

/** @param {Settings} settings */
function publish(settings) {
  for (const port of subscribers) port.postMessage(settings);
  // Session storage outlives the worker, and is kept in memory only.
  void chrome.storage.session.set({ published: settings });
}

/** @param {boolean} enabled */
async function savePause(enabled) {
  try {
    await call("/v1/settings", { method: "PATCH", json: { enabled } });
    await settle(enabled);
  } catch (error) {
    if (isRefusal(error)) await settle(enabled);
    throw error;
  } finally {
    savingPause = null;
  }
}

/**
 * @param {import("./http.js").RequestOptions} [options]
 * @returns {Promise<Settings>}
 */
async function exchange(options) {
  const turn = ++latestAsked;
  /** @type {Settings} */
  const settings = await call("/v1/settings", options);
  // Only after an answer: requests that pile up at a frozen daemon would be carried out in any order.
  const enabled = await unsavedEnabled();
  if (enabled !== undefined) return (savingPause ??= savePause(enabled)).then(loadSettings);
  // An answer that was overtaken would take the tabs back a step.
  if (cached && turn < latestAdopted) return options ? settings : cached;
  latestAdopted = turn;
  if (JSON.stringify(settings) !== JSON.stringify(cached)) {
    publish(settings);
    void noteSaved(settings.enabled);
    void showState({ isConnected: true });
  }
  cached = settings;
  return settings;
}

/**
 * The next answer is then passed on even if nothing changed, so that tabs catch up.
 * @param {unknown} error
 */
export function noteFailure(error) {
  // A daemon that refuses one request is still there.
  if (isRefusal(error)) return;
  cached = null;
  void showState({ isConnected: false });
}

export const loadSettings = () => exchange();

/** An upgrade can replace the daemon between two requests, so this checks first who has the port. */
export function reconnect() {
  disconnect();
  return loadSettings();
}

/** @param {Partial<Settings>} changes */
export const changeSettings = (changes) => exchange({ method: "PATCH", json: changes });

async function publishUnsavedPause() {
  const { published } = await chrome.storage.session.get("published");
  const enabled = await unsavedEnabled();
  if (enabled === undefined) return;
  cached = null;
  if (published) publish({ .../** @type {Settings} */ (published), enabled });
  await showState();
}

/**
 * Acts on this browser's tabs even if it throws, unless the daemon refuses it.
 * @param {boolean} enabled
 */
export async function setEnabled(enabled) {
  await choose(enabled);
  void sleep(PAUSE_TIMEOUT_MS).then(publishUnsavedPause);
  try {
    return await loadSettings();
  } catch (error) {
    if (!isRefusal(error)) throw error;
    // Whatever the tabs and the icon were told meanwhile is taken back.
    cached = null;
    await loadSettings();
    throw error;
  }
}

/** The opposite of what the toolbar's icon shows. */
export async function togglePause() {
  await setEnabled((await isEnabled()) === false);
}

/**
 * The revision gives away an upgrade, and settings that another browser or a script has changed.
 * @param {number} revision As named in one of the daemon's answers.
 */
export async function settingsAt(revision) {
  return cached?.revision === revision ? cached : reconnect();
}
