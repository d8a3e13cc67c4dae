// What the extension's own pages may ask for. Every answer is the state that results.

import { sleep } from "../shared/timing.js";
import { call, disconnect, getPort, setPort } from "./daemon.js";
import { checkHealth, DaemonError, isRefusal } from "./http.js";
import { forgetPairing } from "./pairing.js";
import { isEnabled } from "./pause.js";
import { followRevision } from "./revision.js";
import { changeSettings, loadSettings, noteFailure, setEnabled } from "./settings.js";
import { startAndExplain } from "./starting.js";

/** @import { Settings } from "../shared/messages.js" */

// The viewer is watching, so the daemon gets less time than for a page's lines.
const TIMEOUT_MS = 3000;

/**
 * @typedef {{type: "popup:status"}
 *   | {type: "popup:change-settings", changes: Partial<Settings>}
 *   | {type: "popup:set-enabled", enabled: boolean}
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
 * @property {boolean | null} enabled Also while the daemon is away. Null if it was never heard from.
 * @property {string} [refusal] The daemon's reason for not saving a change. The settings are as before.
 * @property {Condition | null} condition Only when ready, and if the daemon tells.
 *
 * @typedef {object} Condition
 * @property {{provider: string, reason: string, message: string}} device
 * @property {{state: string, problem: string | null}[]} models
 * @property {string[]} categories_off
 * @property {string[]} set_aside The paths of damaged databases.
 */

/** @param {Promise<Settings>} exchange */
function inTime(exchange) {
  const timeout = sleep(TIMEOUT_MS).then(() => Promise.reject(new DaemonError("unresponsive")));
  return Promise.race([exchange, timeout]);
}

/** @param {Promise<Settings>} change */
async function save(change) {
  try {
    return { settings: await inTime(change) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { settings: await inTime(loadSettings()), refusal: /** @type {DaemonError} */ (error).detail };
  }
}

/** @param {PopupMessage} message */
async function carryOut(message) {
  if (message.type === "popup:set-enabled") return save(setEnabled(message.enabled));
  if (message.type === "popup:change-settings") return save(changeSettings(message.changes));
  if (message.type === "popup:set-port") {
    await setPort(message.port);
    void followRevision();
  }
  const port = await getPort();
  if (message.type === "popup:pair") await forgetPairing(port);

  await checkHealth(port, TIMEOUT_MS).catch((error) => {
    disconnect();
    throw error;
  });
  if (message.type === "popup:open-status-page") {
    const { url } = await call("/v1/page-link", { json: {} });
    await chrome.tabs.create({ url });
  }
  return { settings: await inTime(loadSettings()) };
}

/**
 * @param {PopupMessage} message
 * @returns {Promise<Status>}
 */
export async function answerPopup(message) {
  try {
    const outcome = await carryOut(message);
    // The switches work without it.
    const condition = await call("/v1/status", { timeoutMs: TIMEOUT_MS }).catch(() => null);
    const { enabled } = outcome.settings;
    return { state: "ready", port: await getPort(), detail: "", enabled, ...outcome, condition };
  } catch (error) {
    noteFailure(error);
    const trouble = error instanceof DaemonError ? error : new DaemonError("failing", `${error}`);
    const { state, detail } =
      trouble.state === "stopped" ? await startAndExplain(message.type === "popup:start") : trouble;
    const enabled = await isEnabled();
    return { state, port: await getPort(), detail, enabled, settings: null, condition: null };
  }
}
