// What the extension's own pages may ask for. Every answer is the state that results.

import { call, disconnect, getPort, setPort } from "./daemon.js";
import { checkHealth, DaemonError } from "./http.js";
import { forgetPairing } from "./pairing.js";
import { followRevision } from "./revision.js";
import { changeSettings, loadSettings, noteFailure } from "./settings.js";
import { startAndExplain } from "./starting.js";

/** @import { Settings } from "../shared/messages.js" */

const HEALTH_TIMEOUT_MS = 3000;

/**
 * @typedef {{type: "popup:status"}
 *   | {type: "popup:change-settings", changes: Partial<Settings>}
 *   | {type: "popup:set-port", port: number}
 *   | {type: "popup:pair"}
 *   | {type: "popup:start"}
 *   | {type: "popup:open-status-page"}} PopupMessage
 *
 * @typedef {object} Status
 * @property {"ready" | import("./http.js").Trouble | import("./starting.js").Cause["state"]} state
 * @property {number} port
 * @property {string} detail
 * @property {Settings | null} settings Only when ready.
 * @property {Condition | null} condition Only when ready, and if the daemon tells.
 *
 * @typedef {object} Condition
 * @property {{provider: string, reason: string, message: string}} device
 * @property {{state: string, problem: string | null}[]} models
 * @property {string[]} categories_off
 * @property {string[]} set_aside The paths of damaged databases.
 */

/** @param {PopupMessage} message */
async function carryOut(message) {
  if (message.type === "popup:set-port") {
    await setPort(message.port);
    void followRevision();
  }
  const port = await getPort();
  if (message.type === "popup:pair") await forgetPairing(port);
  if (message.type === "popup:change-settings") return changeSettings(message.changes);

  await checkHealth(port, HEALTH_TIMEOUT_MS).catch((error) => {
    disconnect();
    throw error;
  });
  if (message.type === "popup:open-status-page") {
    const { url } = await call("/v1/page-link", { json: {} });
    await chrome.tabs.create({ url });
  }
  return loadSettings();
}

/**
 * @param {PopupMessage} message
 * @returns {Promise<Status>}
 */
export async function answerPopup(message) {
  try {
    const settings = await carryOut(message);
    // The switches work without it.
    const condition = await call("/v1/status", { timeoutMs: HEALTH_TIMEOUT_MS }).catch(() => null);
    return { state: "ready", port: await getPort(), detail: "", settings, condition };
  } catch (error) {
    noteFailure(error);
    const trouble = error instanceof DaemonError ? error : new DaemonError("failing", `${error}`);
    const { state, detail } =
      trouble.state === "stopped" ? await startAndExplain(message.type === "popup:start") : trouble;
    return { state, port: await getPort(), detail, settings: null, condition: null };
  }
}
