// A copy of the daemon's settings, passed on to every tab whenever it changes.

import { showPaused } from "./badge.js";
import { call, disconnect } from "./daemon.js";

/** @type {Settings | null} */
let cached = null;

/** @param {Settings} settings */
async function tellTabs(settings) {
  /** @type {TabMessage} */
  const message = { type: "worker:settings", settings };
  const tabs = await chrome.tabs.query({});
  // Most tabs are on other sites, where nothing listens.
  await Promise.allSettled(tabs.map(({ id }) => id !== undefined && chrome.tabs.sendMessage(id, message)));
}

/** @param {Settings} settings */
function adopt(settings) {
  if (JSON.stringify(settings) !== JSON.stringify(cached)) {
    void tellTabs(settings);
    showPaused(!settings.enabled);
  }
  cached = settings;
  return settings;
}

/** Has the next answer passed on even if nothing changed, so that tabs take up what they missed. */
export function forgetSettings() {
  cached = null;
}

export async function loadSettings() {
  return adopt(await call("/v1/settings"));
}

/** An upgrade can replace the daemon between two requests, so this checks first who has the port. */
export function reconnect() {
  disconnect();
  return loadSettings();
}

/** @param {Partial<Settings>} changes */
export async function changeSettings(changes) {
  return adopt(await call("/v1/settings", { method: "PATCH", json: changes }));
}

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
