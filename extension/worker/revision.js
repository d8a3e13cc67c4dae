// One long poll for the whole browser, while it has a bilibili page open. It brings every change to every
// tab, whichever browser or program made it.

import { sleep } from "../shared/timing.js";
import { call } from "./daemon.js";
import { cachedSettings, loadSettings, noteFailure, settingsAt, subscribers } from "./settings.js";

const SHORTEST_ROUND_MS = 1000;

/** @type {symbol | null} The loop that is to go on. */
let current = null;

/** @returns {Promise<boolean>} Whether the revision moved. */
async function poll() {
  const { revision: after } = cachedSettings() ?? (await loadSettings());
  const { revision } = await call(`/v1/revision?after=${after}`);
  if (revision !== after) await settingsAt(revision);
  return revision !== after;
}

/** Takes over from any earlier loop, whose poll may be waiting at another port. */
export async function followRevision() {
  const loop = (current = Symbol());
  while (current === loop && subscribers.size > 0) {
    const rest = sleep(SHORTEST_ROUND_MS);
    const hasMoved = await poll().catch((error) => current === loop && noteFailure(error));
    if (!hasMoved) await rest;
    // Any call to the browser restarts the 30 idle seconds after which it stops the worker.
    await chrome.runtime.getPlatformInfo();
  }
  if (current === loop) current = null;
}

/** @param {chrome.runtime.Port} port */
export function subscribe(port) {
  subscribers.add(port);
  port.onDisconnect.addListener(() => {
    // Reading it tells the browser that the error is handled.
    void chrome.runtime.lastError;
    subscribers.delete(port);
  });
  if (!current) void followRevision();
  if (cachedSettings()) port.postMessage(cachedSettings());
}
