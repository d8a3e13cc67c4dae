// Lets the extension's own pages use the daemon's routes, without handing them the token.

import { call } from "./daemon.js";
import { DaemonError } from "./http.js";
import { loadSettings } from "./settings.js";

/**
 * @typedef {object} RelayMessage
 * @property {"popup:call"} type
 * @property {string} path
 * @property {string} [method]
 * @property {object} [json]
 * @property {string} [file] A data URL, because extension messages have no bytes.
 * @property {boolean} [changes] Whether the tabs have to hear of it.
 *
 * @typedef {{body: any} | {trouble: import("./http.js").Trouble, detail: string, code: string}} Relayed
 */

/**
 * @param {RelayMessage} message
 * @returns {Promise<Relayed>}
 */
export async function relay({ path, method, json, file, changes }) {
  try {
    const bytes = file ? new Uint8Array(await (await fetch(file)).arrayBuffer()) : undefined;
    const body = await call(path, { method, json, bytes });
    if (changes) await loadSettings();
    return { body };
  } catch (error) {
    if (!(error instanceof DaemonError)) throw error;
    return { trouble: error.state, detail: error.detail, code: error.code };
  }
}
