// Has the installer's native messaging host start the daemon. Nothing that judges ever waits for it.

import { getPort } from "./daemon.js";
import { loadSettings } from "./settings.js";

const HOST = "io.github.localguard.daemon";
const FIRST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 600_000;
// Browsers tell this from a host's crash only in words. Chromium forbids a host that lists other extensions.
const NO_HOST = /not found|forbidden|No such native application/;

/**
 * @typedef {object} Cause Why no daemon is running.
 * @property {"stopped" | "starting" | "exited" | "quit" | "unstartable"} state `stopped`: there is no host.
 * @property {string} detail
 *
 * @typedef {Cause & {at: number, pauseMs: number}} Attempt
 */

/** @type {Cause} If the daemon is missed after a start, it has ended since. */
const STARTED = { state: "exited", detail: "" };
let isStarting = false;

/** @param {number} port */
const storageKey = (port) => `start:${port}`;

/**
 * In session storage, so that a pause outlasts the worker.
 * @param {number} port
 */
async function lastAttempt(port) {
  const stored = await chrome.storage.session.get(storageKey(port));
  return /** @type {Attempt | undefined} */ (stored[storageKey(port)]);
}

/**
 * @param {number} port
 * @param {boolean} insist
 * @returns {Promise<Cause>}
 */
async function askHost(port, insist) {
  try {
    const wish = { action: "start", port, ...(insist && { insist }) };
    const { started, reason, message = "" } = await chrome.runtime.sendNativeMessage(HOST, wish);
    if (started) return STARTED;
    return reason === "quit" ? { state: "quit", detail: "" } : { state: "unstartable", detail: `${message}` };
  } catch (error) {
    const detail = error instanceof Error ? error.message : `${error}`;
    return NO_HOST.test(detail) ? { state: "stopped", detail: "" } : { state: "unstartable", detail };
  }
}

/** @param {boolean} insist */
async function attempt(insist) {
  const port = await getPort();
  const last = await lastAttempt(port);
  const sinceMs = Date.now() - (last?.at ?? 0);
  if (last && sinceMs < last.pauseMs && !insist) return false;
  // A success lengthens the pause too: a daemon may crash on what the page sends it.
  const isRepeat = last && sinceMs < 2 * LONGEST_PAUSE_MS && !insist;
  const pauseMs = isRepeat ? Math.min(2 * last.pauseMs, LONGEST_PAUSE_MS) : FIRST_PAUSE_MS;
  /** @param {Cause} cause */
  const note = (cause) =>
    chrome.storage.session.set({ [storageKey(port)]: { ...cause, at: Date.now(), pauseMs } });

  // Asking again what was refused before should not make the advice flicker.
  isStarting = insist || !last || last.state === STARTED.state;
  await note(last ?? STARTED);
  const cause = await askHost(port, insist);
  await note(cause);
  isStarting = false;
  // This tells the open tabs. If it fails, they ask by themselves.
  if (cause === STARTED) await loadSettings().catch(() => {});
  return cause === STARTED;
}

/**
 * Does nothing during another attempt or the pause after it.
 * @param {boolean} [insist] The viewer clicked Start, which overrides that pause and their having quit.
 * @returns {Promise<boolean>} Whether this started it.
 */
export async function startDaemon(insist = false) {
  return navigator.locks.request("starting", { ifAvailable: !insist }, (lock) => !!lock && attempt(insist));
}

/**
 * Tries to start the daemon, and says how that stands.
 * @param {boolean} insist
 * @returns {Promise<Cause>}
 */
export async function startAndExplain(insist) {
  // Long enough to hear that there is no host, which should not look like a start.
  const GLANCE_MS = 300;
  const glance = new Promise((resolve) => setTimeout(resolve, GLANCE_MS));
  const started = await Promise.race([startDaemon(insist), glance]);
  const last = await lastAttempt(await getPort());
  return started || isStarting || !last ? { state: "starting", detail: "" } : last;
}
