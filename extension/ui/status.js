// Keeps a page informed of the daemon's state and settings, and carries changes to them.

/** @import { Settings } from "../shared/messages.js" */

/**
 * @typedef {import("../worker/for-popup.js").Status} Status
 * @typedef {import("../worker/for-popup.js").PopupMessage} PopupMessage
 */

const POLL_MS = 1000;

export class StatusLink {
  #onStatus;
  #latestQuestion = 0;
  /** @type {Promise<unknown>} */
  #actions = Promise.resolve();
  /** @type {string | undefined} That of an action whose own answer was overtaken. */
  #refusal;

  /** @param {(status: Status) => void} onStatus */
  constructor(onStatus) {
    this.#onStatus = onStatus;
  }

  /**
   * Actions run one after another, so that the last click is the one that stays.
   * @param {PopupMessage} message
   */
  act(message) {
    const question = ++this.#latestQuestion;
    this.#actions = this.#actions.then(() => this.#ask(message, question)).catch(reportError);
    return this.#actions;
  }

  /** @param {Partial<Settings>} changes */
  changeSettings(changes) {
    return this.act({ type: "popup:change-settings", changes });
  }

  /**
   * Pausing needs no daemon, so it does not queue behind actions that wait for one.
   * @param {boolean} enabled
   */
  setEnabled(enabled) {
    const asking = this.#ask({ type: "popup:set-enabled", enabled }, ++this.#latestQuestion);
    this.#actions = Promise.all([this.#actions, asking.catch(reportError)]);
    return this.#actions;
  }

  async poll() {
    const question = this.#latestQuestion;
    await this.#actions;
    // A page that is left open behind others need not keep the worker awake.
    if (!document.hidden) await this.#ask({ type: "popup:status" }, question).catch(reportError);
    setTimeout(() => this.poll(), POLL_MS);
  }

  /**
   * @param {PopupMessage} message
   * @param {number} question
   */
  async #ask(message, question) {
    /** @type {Status} */
    const status = await chrome.runtime.sendMessage(message);
    const refusal = (this.#refusal ??= status.refusal);
    // An overtaken answer would flip a switch back under the viewer's hand. That the daemon is away
    // cannot wait, though: each queued click would hide it for another timeout.
    if (question !== this.#latestQuestion && status.settings) return;
    this.#refusal = undefined;
    this.#onStatus({ ...status, refusal });
  }
}
