// Authorised calls to the daemon, over a connection that is checked and paired once.

import { checkHealth, DaemonError, refusal, request } from "./http.js";
import { tokenFor } from "./pairing.js";

const DEFAULT_PORT = 17450;
const PAIRING_POLL_MS = 1000;

/** @type {Promise<{port: number, token: string}> | null} */
let connection = null;
let pairingPoll = 0;

export async function getPort() {
  const { port } = await chrome.storage.local.get({ port: DEFAULT_PORT });
  return Number(port);
}

/** @param {number} port */
export async function setPort(port) {
  await chrome.storage.local.set({ port });
  disconnect();
}

/** Makes the next call check again who has the port. */
export function disconnect() {
  connection = null;
}

/** @param {string} [rejectedToken] */
async function open(rejectedToken) {
  const port = await getPort();
  await checkHealth(port);
  // Attempts overlap after a disconnect, and a second pairing request would void the first one's code.
  const token = await navigator.locks.request("pairing", () => tokenFor(port, rejectedToken));
  return { port, token };
}

/** @param {string} [rejectedToken] */
function connect(rejectedToken) {
  if (connection) return connection;
  const attempt = open(rejectedToken);
  attempt.catch((error) => {
    if (connection === attempt) disconnect();
    if (!(error instanceof DaemonError) || error.state !== "pairing") return;
    // The popup closes when the viewer turns to the daemon's page, so the worker has to keep asking.
    clearTimeout(pairingPoll);
    pairingPoll = setTimeout(connect, PAIRING_POLL_MS);
  });
  connection = attempt;
  return attempt;
}

/**
 * @param {string} path
 * @param {import("./http.js").RequestOptions} [options]
 * @returns {Promise<any>} The daemon's JSON.
 */
export async function call(path, options) {
  /** @param {ReturnType<typeof connect>} over */
  async function send(over) {
    const { port, token } = await over;
    try {
      return { ...(await request(port, path, { ...options, token })), token };
    } catch (error) {
      if (connection === over) disconnect();
      throw error;
    }
  }

  const first = connect();
  let answer = await send(first);
  if (answer.status === 401) {
    if (connection === first) disconnect();
    answer = await send(connect(answer.token));
  }
  if (answer.status !== 200) throw refusal(answer);
  return answer.body;
}
