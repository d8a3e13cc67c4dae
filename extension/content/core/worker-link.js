// The content scripts' line to the service worker, and the settings that come back on it.

import { sleep } from "../../shared/timing.js";
import { Emitter } from "./emitter.js";

/** @import { ContentMessage, Settings } from "../../shared/messages.js" */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;
const SHORTEST_SUBSCRIPTION_MS = 1000;

/** Chromium lets content scripts run on after their extension is removed or updated. */
export const isOrphaned = () => !chrome.runtime?.id;

/** Emits "settings". */
export const workerLink = new (class extends Emitter {
  /** @type {chrome.runtime.Port | undefined} */
  #subscription;

  /** @type {Settings | null} Null until the daemon has answered. */
  settings = null;
  /** From a failure until the daemon is heard from again. */
  isDown = false;

  start() {
    // Waking the worker and pairing now keeps both out of the player's wait.
    void this.ask({ type: "content:hello" });
    this.#subscribe();
    // A page that waits behind the Back button loses its port.
    window.addEventListener("pageshow", ({ persisted }) => persisted && this.#subscribe());
  }

  /**
   * @template {{settings: Settings}} Answer
   * @param {ContentMessage} message
   * @returns {Promise<Answer | null>} Null on any failure; the popup explains it.
   */
  async ask(message) {
    /** @type {Answer | null} */
    const answer = await this.send(message);
    if (answer) this.#adopt(answer.settings);
    else void this.#awaitDaemon();
    return answer;
  }

  /**
   * For what the worker answers without the daemon.
   * @param {ContentMessage} message
   * @returns {Promise<any>}
   */
  async send(message) {
    try {
      return await chrome.runtime.sendMessage(message);
    } catch {
      // The worker stopped while answering, or the extension was updated under this page.
      if (isOrphaned()) this.#retire();
      return null;
    }
  }

  /** While any frame is subscribed, the worker follows the daemon's revision. */
  #subscribe() {
    if (isOrphaned()) return this.#retire();
    this.#subscription?.disconnect();
    const port = (this.#subscription = chrome.runtime.connect());
    const since = performance.now();
    port.onMessage.addListener((settings) => this.#adopt(settings));
    port.onDisconnect.addListener(async () => {
      // Reading it tells the browser that the error is handled.
      void chrome.runtime?.lastError;
      // A removed extension may still have its id at this moment, but no longer at the next try.
      if (performance.now() - since < SHORTEST_SUBSCRIPTION_MS) await sleep(SHORTEST_SUBSCRIPTION_MS);
      if (port === this.#subscription) this.#subscribe();
    });
  }

  /** Unlike the subscription, a request has the worker start a daemon that is not running. */
  async #awaitDaemon() {
    if (this.isDown) return;
    this.isDown = true;
    let pause = FIRST_RETRY_MS;
    while (this.isDown && !isOrphaned()) {
      await sleep(pause);
      pause = Math.min(2 * pause, LONGEST_RETRY_MS);
      if (document.hidden) await new Promise((resolve) => window.requestAnimationFrame(resolve));
      const answer = this.isDown && (await this.send({ type: "content:hello" }));
      if (answer) this.#adopt(answer.settings);
    }
  }

  /** @param {Settings} settings */
  #adopt(settings) {
    if (!this.isDown && JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    this.isDown = false;
    this.emit("settings");
  }

  /** Gives everything back. */
  #retire() {
    if (this.settings?.enabled !== false) this.#adopt({ enabled: false, levels: {}, revision: 0 });
  }
})();
