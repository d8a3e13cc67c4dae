// The content scripts' line to the service worker, and the settings that come back on it.
/* exported workerLink, sleep */
"use strict";

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

const workerLink = new (class extends Emitter {
  #FIRST_RETRY_MS = 500;
  #LONGEST_RETRY_MS = 15_000;

  /** @type {Settings | null} Null until the daemon has answered. */
  settings = null;
  /** From a failure until the daemon is heard from again. */
  isDown = false;

  /**
   * @template {{settings: Settings}} [Answer=Judgement]
   * @param {ContentMessage} message
   * @returns {Promise<Answer | null>} Null on any failure; the popup explains it.
   */
  async ask(message) {
    /** @type {Answer | null} */
    const answer = await this.send(message);
    if (!answer) void this.#awaitDaemon();
    else if (JSON.stringify(answer.settings) !== JSON.stringify(this.settings)) this.adopt(answer.settings);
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
      this.retireIfOrphaned();
      return null;
    }
  }

  /** A page where nothing new appears would otherwise never ask again. */
  async #awaitDaemon() {
    if (this.isDown) return;
    this.isDown = true;
    let pause = this.#FIRST_RETRY_MS;
    while (this.isDown && chrome.runtime?.id) {
      await sleep(pause);
      pause = Math.min(2 * pause, this.#LONGEST_RETRY_MS);
      // A hidden tab is not drawn, and need not keep the worker awake.
      if (document.hidden) await new Promise((resolve) => window.requestAnimationFrame(resolve));
      const answer = await this.send({ type: "content:hello" });
      if (answer) this.adopt(answer.settings);
    }
  }

  /** @param {Settings} settings */
  adopt(settings) {
    this.settings = settings;
    this.isDown = false;
    this.dispatchEvent(new Event("settings"));
  }

  /** Chromium lets these scripts run on after their extension is gone. They then give everything back. */
  retireIfOrphaned() {
    if (chrome.runtime?.id || this.settings?.enabled === false) return;
    this.adopt({ enabled: false, levels: {}, revision: 0 });
  }
})();

chrome.runtime.onMessage.addListener((/** @type {TabMessage} */ message) => {
  if (message.type === "worker:settings") workerLink.adopt(message.settings);
});

setInterval(() => workerLink.retireIfOrphaned(), 1000);

// Waking the worker and pairing now keeps both out of the player's wait.
void workerLink.ask({ type: "content:hello" });
