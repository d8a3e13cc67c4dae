// One request to the daemon's port, and the ways in which it can fail.

// Chromium may stop a worker whose fetch takes 30 s.
const DEFAULT_TIMEOUT_MS = 25_000;
// The version of the daemon's routes that this extension speaks.
const PROTOCOL = 2;

/**
 * @typedef {"stopped" | "unresponsive" | "foreign" | "starting" | "failing"
 *   | "pairing" | "denied" | "expired" | "old_extension" | "old_daemon"} Trouble
 *
 * @typedef {object} RequestOptions
 * @property {string} [method]
 * @property {string} [token]
 * @property {object} [json]
 * @property {Blob | Uint8Array<ArrayBuffer>} [bytes]
 * @property {number} [timeoutMs]
 *
 * @typedef {{status: number, body: any}} Answer
 */

export class DaemonError extends Error {
  /**
   * @param {Trouble} state
   * @param {string} [detail] The pairing code, the daemon's version, or its own message.
   * @param {string} [code] The daemon's name for its refusal.
   */
  constructor(state, detail = "", code = "") {
    super(state);
    this.state = state;
    this.detail = detail;
    this.code = code;
  }
}

/**
 * @param {number} port
 * @param {string} path
 * @param {RequestOptions} [options]
 * @returns {Promise<Answer>}
 */
export async function request(port, path, options = {}) {
  const { json, bytes, token, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (json || bytes) headers.set("Content-Type", json ? "application/json" : "application/octet-stream");
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method: options.method ?? (json || bytes ? "POST" : "GET"),
      headers,
      body: json ? JSON.stringify(json) : bytes,
      credentials: "omit",
      cache: "no-store",
      redirect: "manual",
      signal,
    });
    return { status: response.status, body: await response.json() };
  } catch (error) {
    if (error instanceof SyntaxError) throw new DaemonError("foreign");
    throw new DaemonError(signal.aborted ? "unresponsive" : "stopped");
  }
}

/**
 * Whether the daemon answered, and said no.
 * @param {unknown} error
 */
export const isRefusal = (error) => error instanceof DaemonError && error.state === "failing";

/** @param {Answer} answer */
export function refusal({ status, body }) {
  return new DaemonError("failing", String(body?.message ?? `HTTP ${status}`), body?.error);
}

/**
 * Throws unless a ready LocalGuard that speaks our protocol has the port. No token or text is sent before.
 * @param {number} port
 * @param {number} [timeoutMs]
 */
export async function checkHealth(port, timeoutMs) {
  const { body } = await request(port, "/v1/health", { timeoutMs });
  if (body?.name !== "localguard") throw new DaemonError("foreign");
  if (PROTOCOL < body.api?.oldest) throw new DaemonError("old_extension", `${body.version}`);
  if (!(PROTOCOL <= body.api?.newest)) throw new DaemonError("old_daemon", `${body.version}`);
  if (!body.ready) throw new DaemonError("starting");
}
