// The content scripts' line to the service worker, and the settings that come back on it.
/* exported workerLink */
"use strict";

const workerLink = new (class extends Emitter {
  /** @type {Settings | null} Null until the daemon has answered. */
  settings = null;

  /**
   * @template {{settings: Settings}} [Answer=Judgement]
   * @param {ContentMessage} message
   * @returns {Promise<Answer | null>} Null on any failure; the popup explains it.
   */
  async ask(message) {
    try {
      /** @type {Answer | null} */
      const answer = await chrome.runtime.sendMessage(message);
      const settings = answer?.settings;
      if (settings && JSON.stringify(settings) !== JSON.stringify(this.settings)) this.adopt(settings);
      return answer;
    } catch {
      // The worker stopped while answering, or the extension was updated under this page.
      this.retireIfOrphaned();
      return null;
    }
  }

  /** @param {Settings} settings */
  adopt(settings) {
    this.settings = settings;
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
