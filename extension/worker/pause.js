// Whether filtering is paused, as far as this browser knows. The viewer can pause while the daemon is away,
// so the choice is stored here until the daemon has it.

/** @type {boolean | undefined} */
let unsaved;
/** @type {Promise<void> | undefined} */
let restored;

async function restore() {
  const { paused, pauseIsUnsaved } = await chrome.storage.local.get(["paused", "pauseIsUnsaved"]);
  if (pauseIsUnsaved) unsaved ??= !paused;
}

/** @returns {Promise<boolean | null>} Null until a daemon has been heard from. */
export async function isEnabled() {
  const { paused } = await chrome.storage.local.get("paused");
  return unsaved ?? (paused === undefined ? null : !paused);
}

/** The viewer's choice, if the daemon does not have it yet. */
export async function unsavedEnabled() {
  await (restored ??= restore());
  return unsaved;
}

/** @param {boolean} enabled */
export function choose(enabled) {
  unsaved = enabled;
  return chrome.storage.local.set({ paused: !enabled, pauseIsUnsaved: true });
}

/** @param {boolean} enabled What the daemon has saved or refused. A later choice still stands. */
export async function settle(enabled) {
  if (unsaved !== enabled) return;
  unsaved = undefined;
  await chrome.storage.local.remove("pauseIsUnsaved");
}

/** @param {boolean} enabled As the daemon has it. */
export const noteSaved = (enabled) => chrome.storage.local.set({ paused: !enabled });
