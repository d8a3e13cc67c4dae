// Gets a token from the daemon. Progress is stored, because the worker can be stopped at any time.

import { DaemonError, refusal, request } from "./http.js";

/**
 * @typedef {object} Pairing
 * @property {string} [token]
 * @property {string} [secret] Names a request that awaits the viewer's Allow click.
 * @property {string} [code] Shown by both sides while that request waits.
 * @property {"denied" | "expired"} [ended]
 */

/**
 * By port, so that a token goes only to where it came from.
 * @param {number} port
 */
const storageKey = (port) => `pairing:${port}`;

/**
 * Outlives a pairing, so that the daemon can replace this browser profile's token and no other's.
 * @param {number} port
 */
async function profileId(port) {
  const key = `${storageKey(port)}:profile`;
  const id = (await chrome.storage.local.get(key))[key] ?? crypto.randomUUID();
  await chrome.storage.local.set({ [key]: id });
  return id;
}

/**
 * @param {number} port
 * @param {Pairing} pairing
 * @returns {Promise<Pairing>}
 */
async function advance(port, { secret, code }) {
  const json = secret ? { request: secret } : { profile: await profileId(port) };
  const answer = await request(port, "/v1/pair", { json });
  const { status, body } = answer;
  if (status === 200) return { token: body.token };
  if (status === 202) return secret ? { secret, code } : { secret: body.request, code: body.code };
  if (secret && status === 403) return { ended: "denied" };
  if (secret && status === 404) return { ended: "expired" };
  throw refusal(answer);
}

/**
 * Takes pairing one step further if need be, and throws while there is no token.
 * @param {number} port
 * @param {string} [rejectedToken]
 */
export async function tokenFor(port, rejectedToken) {
  const key = storageKey(port);
  const stored = await chrome.storage.local.get(key);
  let pairing = /** @type {Pairing} */ (stored[key] ?? {});
  if (!pairing.ended && (!pairing.token || pairing.token === rejectedToken)) {
    pairing = await advance(port, pairing);
    await chrome.storage.local.set({ [key]: pairing });
  }
  if (!pairing.token) throw new DaemonError(pairing.ended ?? "pairing", pairing.code);
  return pairing.token;
}

/**
 * Each new request opens a page for the viewer, so only the viewer may start another.
 * @param {number} port
 */
export function forgetPairing(port) {
  return chrome.storage.local.remove(storageKey(port));
}
