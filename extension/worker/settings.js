// A copy of the daemon's settings, passed on to every subscribed frame whenever it changes.

import { showState } from "./badge.js";
import { call, disconnect } from "./daemon.js";
import { DaemonError } from "./http.js";

/** @import { Settings } from "../shared/messages.js" */

/** @type {Set<chrome.runtime.Port>} */
export const subscribers = new Set();
/** @type {Settings | null} */
let cached = null;
let latestAsked = 0;
let latestAdopted = 0;

export const cachedSettings = () => cached;

/** @param {import("./http.js").RequestOptions} [options] */
async function exchange(options) {
  const turn = ++latestAsked;
  /** @type {Settings} */
  const settings = await call("/v1/settings", options);
  // An answer that was overtaken would take the tabs back a step.
  if (cached && turn < latestAdopted) return options ? settings : cached;
  latestAdopted = turn;
  if (JSON.stringify(settings) !== JSON.stringify(cached)) {
    for (const port of subscribers) port.postMessage(settings);
    showState(settings.enabled ? "filtering" : "paused");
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
  if (error instanceof DaemonError && error.state === "failing") return;
  cached = null;
  showState("unavailable");
}

export const loadSettings = () => exchange();

/** An upgrade can replace the daemon between two requests, so this checks first who has the port. */
export function reconnect() {
  disconnect();
  return loadSettings();
}

/** @param {Partial<Settings>} changes */
export const changeSettings = (changes) => exchange({ method: "PATCH", json: changes });

export async function togglePause() {
  const { enabled } = await loadSettings();
  await changeSettings({ enabled: !enabled });
}

/**
 * The revision gives away an upgrade, and settings that another browser or a script has changed.
 * @param {number} revision As named in one of the daemon's answers.
 */
export async function settingsAt(revision) {
  return cached?.revision === revision ? cached : reconnect();
}
