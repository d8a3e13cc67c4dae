// Changes to the settings. Each can be undone.

import { askDaemon } from "../daemon.js";
import { undoHistory } from "./history.js";
import { inverseOf } from "./inverse.js";
import { announce } from "./toast.js";

/** @import { Settings } from "../../shared/messages.js" */

/** Sends "change" when this page has changed them. */
export const savedSettings = new EventTarget();

/** @param {Partial<Settings>} json */
async function patch(json) {
  await askDaemon("/v1/settings", { method: "PATCH", json, changes: true });
  savedSettings.dispatchEvent(new Event("change"));
}

/**
 * @param {Partial<Settings>} changes
 * @returns {Promise<() => Promise<void>>} Takes them back.
 */
export async function saveSettings(changes) {
  const inverse = inverseOf(await askDaemon("/v1/settings"), changes);
  await patch(changes);
  return () => patch(inverse);
}

/**
 * @param {Partial<Settings>} changes
 * @param {string} label
 * @param {string} [done] What to announce, where the control itself does not show it.
 */
export function changeSettings(changes, label, done = "") {
  return undoHistory.perform(async (record) => {
    record({ label, undo: await saveSettings(changes) });
    announce(done, { canUndo: true });
  });
}
